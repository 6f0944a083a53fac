/* The patterns of --ignore. */
#pragma once

#include "fuzzer/campaign/failure/identity.h"
#include "fuzzer/engine/policy/settings.h"

bool ignore_matches(Words patterns, const Identity *identity);
