/* The executables and shared objects whose edges are counted. */
#pragma once

#include "instrument/map.h"

/* Adds libFuzzer's extra counters, if the target has any. */
void modules_add_extra_counters(void);

/* Moves all counters, and those of modules loaded later, to pages that a forked child shares. */
bool modules_share_counters(void);

/* A name for a code address that does not change with address-space randomization. */
uint64_t modules_locate(uintptr_t address);

/* Whether SanitizerCoverage instrumented the function that starts at this address. */
bool modules_have_function(uintptr_t start);

uint64_t modules_edge_count(const CoverageMap *map);
