/* What a campaign has come to, on standard output. */
#pragma once

#include "fuzzer/campaign/findings/registry.h"
#include "fuzzer/campaign/storage/totals.h"

void summary_print(const Totals *totals, const Registry *registry, const char *state);
