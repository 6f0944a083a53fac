/* Runs the entry itself with its comparisons logged, for what they can teach the mutator. */
#include "fuzzer/engine/stages/stage.h"

static void run(void *state, StageContext *context, Entry *entry) {
    (void)state;
    if (!turn_goes_on(context)) return;
    Executor *executor = context->evaluator->executor;
    bool is_new = entry->mutants == 0;
    executor->heap.insist = is_new;
    evaluate(context->evaluator, input_bytes(draft_from(context, entry->input)),
             is_new ? LOG_ENTRY : LOG_ONLY);

    bool reads_all = is_new && policy_favors(context->policy, entry->queue);
    vocabulary_learn(&context->mutator->vocabulary, &executor->map->log, entry->input,
                     reads_all ? SIZE_MAX : SAMPLED_COMPARISONS, &context->rng);
}

const Stage dry_run_stage = {.run = run};
