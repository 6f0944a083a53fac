/* Runs the entry itself with its comparisons logged, for what they can teach the mutator, and to
 * see whether it supersedes its parent. */
#include "fuzzer/engine/stages/stage.h"

/* Ask before the entry's run is judged. Data that gets further has passed the check at which its
 * parent stopped. A program that does more says nothing of what else its parent could become. */
static bool supersedes_parent(const Policy *policy, const Entry *entry, const RunView *run) {
    return policy->input == INPUT_DATA && entry->parent && entry->queue <= entry->parent->queue &&
           own_features_are_in(entry_main_features(entry->parent), run);
}

/* A logged run of a slow entry can cost more than the rest of its turn. So `spent` counts the work,
 * and only an entry's first dry run may exceed the share. Programs are too many and too alike for
 * that, unless they are seeds. */
static void run(void *state, StageContext *context, Entry *entry) {
    uint64_t *spent = state;
    bool is_new = entry->mutants == 0;
    bool is_affordable = (double)*spent < DRY_RUN_SHARE * (double)context->evaluator->work;
    bool is_exempt = is_new && !(context->policy->is_source && entry->parent);
    /* Every campaign takes its input for data at first. */
    entry->is_superseded &= context->policy->input == INPUT_DATA;
    if (!turn_goes_on(context) || !(is_exempt || is_affordable)) return;
    Executor *executor = context->evaluator->executor;
    executor->heap.insist = is_new;
    evaluator_execute(context->evaluator, input_bytes(draft_from(context, entry->input)),
                      is_new ? LOG_ENTRY : LOG_ONLY);
    if (is_new && supersedes_parent(context->policy, entry, &executor->last_run))
        entry->parent->is_superseded = true;
    evaluator_judge(context->evaluator);
    /* A process is slow in its first runs, and one of those may have found the entry. */
    entry->outcome.cost = MIN(entry->outcome.cost, executor->last_run.cost);
    *spent += is_exempt ? 0 : executor->last_run.work;

    bool reads_all = is_new && policy_favors(context->policy, entry->queue);
    vocabulary_learn(&context->mutator->vocabulary, &executor->map->log, entry->input,
                     reads_all ? SIZE_MAX : SAMPLED_COMPARISONS, &context->rng);
}

static void *create(StageContext *context) {
    return ARENA_NEW(context->evaluator->arena, uint64_t, 1);
}

const Stage dry_run_stage = {run, .create = create};
