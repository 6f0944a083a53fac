/* Acts on what a harness says through <lpcfuzz/harness.h>. */
#pragma once

#include "fuzzer/engine/stages/search.h"

/* Runs the harness's own seeds, but for those that an earlier process has run. */
void advice_run_seeds(Search *search);

/* Takes the tokens and warnings that have come since the last call. */
void advice_take_new(Search *search);

/* The complete form of the input that just ran; empty if it was complete. */
static inline Bytes advice_completion(const Search *search) {
    const RunAdvice *advice = &coverage_map.advice;
    bool counts = coverage_map.run.has_advice && advice->complete_size <= search->mutant.capacity;
    return (Bytes){advice->complete, counts ? advice->complete_size : 0};
}
