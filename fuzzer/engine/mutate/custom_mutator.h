/* The target's own LLVMFuzzerCustomMutator and LLVMFuzzerCustomCrossOver. */
#pragma once

#include "fuzzer/engine/execute/harness.h"
#include "fuzzer/engine/execute/recorder.h"
#include "fuzzer/engine/mutate/mutator.h"

/* Then every input must come from it: the engine neither mutates, trims nor solves. */
static inline bool custom_mutator_exists(void) {
    return LLVMFuzzerCustomMutator;
}

/* Whether the next mutant should be made by custom_mutate. */
static inline bool custom_mutation_is_due(Rng *rng) {
    return LLVMFuzzerCustomMutator || (LLVMFuzzerCustomCrossOver && rng_one_in(rng, 8));
}

/* Runs the target's code, so it leaves coverage in the map. */
void custom_mutate(Mutator *mutator, Recorder *recorder, const Entry *parent, Input *mutant,
                   Rng *rng);
