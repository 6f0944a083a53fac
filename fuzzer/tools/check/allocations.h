/* Counts a target's calls to the heap's allocator, in a worker. */
#pragma once

#include "fuzzer/engine/execute/recorder.h"

/* From now on in this process and its children, adds 1 to `*count` for each call during a run. */
void allocations_count(uint64_t *count, const Recorder *recorder);
