/* Runs the entry itself with its comparisons logged, for what they can teach the mutator. */
#include "fuzzer/engine/policy/tuning.h"
#include "fuzzer/engine/stages/stage.h"

static void run(void *state, StageContext *context, Entry *entry) {
    (void)state;
    if (!turn_goes_on(context) || entry->deaths >= MOST_DEATHS) return;
    Executor *executor = context->evaluator->executor;
    bool is_new = entry->mutants == 0;
    Entry *parent = is_new ? entry->parent : NULL;
    executor->heap.insist = is_new;
    Evaluation evaluation =
        evaluate(context->evaluator, input_bytes(draft_from(context, entry->input)),
                 is_new ? LOG_ENTRY : LOG_ONLY, parent ? entry_main_features(parent) : NULL);
    if (parent && evaluation.has_wanted && entry->queue <= parent->queue &&
        settings_use(context->settings, MECHANISM_SUPERSEDE))
        parent->superseded = true;

    Vocabulary *vocabulary = &context->mutator->vocabulary;
    bool reads_all = is_new && policy_favors(context->policy, entry->queue);
    vocabulary_learn(vocabulary, &executor->map->log, entry->input,
                     reads_all ? SIZE_MAX : SAMPLED_COMPARISONS, &context->rng);
    vocabulary_take_hints(vocabulary, &executor->map->log, &context->rng);
}

const Stage dry_run_stage = {.run = run};
