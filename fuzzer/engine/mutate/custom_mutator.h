/* The target's own LLVMFuzzerCustomMutator and LLVMFuzzerCustomCrossOver. */
#pragma once

#include "fuzzer/engine/execute/executor.h"
#include "fuzzer/engine/mutate/mutator.h"
#include "fuzzer/engine/policy/tuning.h"

/* Then every input must come from it: the engine neither mutates, trims nor solves. */
static inline bool custom_mutator_exists(void) {
    return LLVMFuzzerCustomMutator;
}

/* Whether the next mutant should be made by custom_mutate. */
static inline bool custom_mutation_is_due(Rng *rng) {
    return LLVMFuzzerCustomMutator ||
           (LLVMFuzzerCustomCrossOver && rng_one_in(rng, 2 * CUSTOM_CROSSOVER_ODDS));
}

/* This runs the target's code, and discards the coverage that comes of it. */
void custom_mutate(Mutator *mutator, Executor *executor, const Entry *parent, Input *mutant,
                   Rng *rng);
