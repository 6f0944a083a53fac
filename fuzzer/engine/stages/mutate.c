/* Runs random mutants of the entry, and tells the mutator what came of each. */
#include "fuzzer/engine/stages/mutants.h"

static void try_mutant(StageContext *context, Entry *entry) {
    Bytes mutant = draft_mutant(context, entry);
    bool is_sampled = entry->mutants % LOGGED_MUTANT_ODDS == 0 && context->settings->domains &&
                      settings_use(context->settings, MECHANISM_SAMPLE);
    Logging logging =
        is_sampled || entry->queue == QUEUE_MISSES ? LOG_MUTANT : usual_logging(context);
    learn_from_mutant(context, entry, evaluate(context->evaluator, mutant, logging));
    if (is_sampled)
        vocabulary_learn(&context->mutator->vocabulary, &context->evaluator->executor->map->log,
                         mutant, SAMPLED_COMPARISONS, &context->rng);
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
