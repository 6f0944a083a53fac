/* The executables and shared objects whose edges are counted. */
#pragma once

#include "instrument/map.h"

/* Go registers its counters as its runtime starts, on a thread that a constructor has made. This
 * waits for that, if the target has Go in it. It must not be called in a fork of the process that
 * ran the constructors, where that thread is gone. */
void modules_wait_for_go(void);

/* Adds libFuzzer's extra counters, if the target has any. */
void modules_add_extra_counters(void);

/* Moves all counters, and those of modules loaded later, to pages that a forked child shares.
 * Fails with ENOEXEC if lpcfuzz-cc linked none of the modules. */
bool modules_share_counters(void);

/* A name for a code address that does not change with address-space randomization. A module's
 * data follows its code, so the nearest counters above an address are its own. */
static inline uint64_t modules_locate(uintptr_t address) {
    const Module *module = coverage_map.modules, *end = module + coverage_map.module_count;
    uint64_t nearest = (uintptr_t)module->section - address, name = 0;
    while (++module < end) {
        uint64_t distance = (uintptr_t)module->section - address;
        if (distance < nearest) nearest = distance, name = module->first_edge;
    }
    /* Of an address in an uninstrumented library, only the place in its page is fixed. */
    return nearest >> 32 ? address % MAP_PAGE : name << 32 ^ nearest;
}

/* Whether SanitizerCoverage instrumented the function that starts at this address. */
bool modules_have_function(uintptr_t start);

uint64_t modules_edge_count(const CoverageMap *map);
