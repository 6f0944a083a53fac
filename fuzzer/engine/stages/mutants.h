/* For the stages that run random mutants. They call mutator_begin_turn first. */
#pragma once

#include "fuzzer/engine/mutate/custom_mutator.h"
#include "fuzzer/engine/stages/stage.h"

/* Makes the draft the entry's next mutant. */
static inline Bytes draft_mutant(StageContext *context, Entry *entry) {
    if (custom_mutation_is_due(&context->rng))
        custom_mutate(context->mutator, context->evaluator->executor, entry, &context->draft,
                      &context->rng);
    else
        mutate(context->mutator, entry, &context->draft, &context->rng);
    entry->mutants++;
    return input_bytes(&context->draft);
}

/* Tells the mutator what came of it: the last run's verdict, and the queues of its new features. */
static inline void learn_from_mutant(StageContext *context, const Entry *entry, QueueSet queues) {
    Mutator *mutator = context->mutator;
    if (queues) mutator_reward(mutator, __builtin_ctz(queues));
    if (mutator->parent_is_text && entry->outcome.verdict != VERDICT_REJECTED)
        mutator_learn_ending(mutator, entry, &context->evaluator->executor->last_run);
}
