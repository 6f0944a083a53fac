/* Counts a guest's failures in the worker. A guest may fail millions of times a second, and telling
 * the supervisor of each would take most of the campaign. */
#pragma once

#include "fuzzer/base/table.h"
#include "fuzzer/engine/execute/run_view.h"

/* Counts the run's failure. Returns how many hits of it to tell of now, which is mostly 0. */
uint64_t guest_hits_count(Table *hits, Arena *arena, const RunView *run);
