/* Adds up the host's edges over many runs, and names their functions and lines. */
#pragma once

#include "fuzzer/tools/coverage/profile.h"

/* In the worker, after a run. `entries` has a count for each of MAP_EDGES. */
void host_tally_take_run(uint32_t *entries);

/* `map` is the worker's. What it loaded with dlopen is counted, but has no names here. */
void host_tally_finish(const uint32_t *entries, const CoverageMap *map, Profile *profile);
