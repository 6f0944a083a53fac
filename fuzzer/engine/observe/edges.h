/* What the edges observer offers besides observing. */
#pragma once

#include "fuzzer/engine/execute/edge_scan.h"
#include "instrument/map.h"

/* Clears the module's counters, and makes each that had moved count for nothing from now on. Gives
 * those that could still have made an input new, in order, and returns how many. */
size_t edges_ignore_moved(void *state, const Module *module, const EdgeHit **hits);
