/* What a campaign has come to, on standard output. */
#pragma once

#include "fuzzer/campaign/totals.h"
#include "fuzzer/findings/registry.h"

void summary_print(const Totals *totals, const Registry *registry, const char *state);
