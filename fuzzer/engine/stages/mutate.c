/* Runs random mutants of the entry, and tells the mutator what came of each. */
#include "fuzzer/engine/stages/stage.h"

static void try_mutant(StageContext *context, Entry *entry) {
    Mutator *mutator = context->mutator;
    Bytes mutant = draft_mutant(context, entry);
    bool is_sampled = ++entry->mutants % LOGGED_MUTANT_ODDS == 0 && context->settings->domains &&
                      settings_use(context->settings, MECHANISM_SAMPLE);
    Logging logging =
        is_sampled || entry->queue == QUEUE_MISSES ? LOG_MUTANT : usual_logging(context);
    QueueSet queues = evaluate(context->evaluator, mutant, logging);
    const RunView *run = &context->evaluator->executor->last_run;

    if (queues) mutator_reward(mutator, __builtin_ctz(queues));
    if (mutator->parent_is_text && entry->verdict != VERDICT_REJECTED)
        mutator_learn_verdict(mutator, run->verdict != VERDICT_REJECTED);
    if (is_sampled)
        vocabulary_learn(&mutator->vocabulary, &run->map->log, mutant, SAMPLED_COMPARISONS,
                         &context->rng);
}

/* Turns start short, so that the search can move on to a new find, and lengthen with age. */
static void run(void *state, StageContext *context, Entry *entry) {
    (void)state;
    const Evaluator *evaluator = context->evaluator;
    uint64_t mutants = MIN(MAX(entry->mutants / 2, SHORTEST_TURN), LONGEST_TURN);
    uint64_t finds = evaluator->favored_finds, start = context->mutation_start = evaluator->work;
    uint64_t end = start + stage_work_limit(context);
    mutator_begin_turn(context->mutator, entry);
    while (mutants-- && evaluator->work < end && turn_goes_on(context)) try_mutant(context, entry);
    work_charge(&context->shares, WORK_MUTATE, evaluator->work - start,
                evaluator->favored_finds > finds);
}

const Stage mutate_stage = {.run = run};
