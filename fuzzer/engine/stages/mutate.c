/* Runs random mutants of the entry, and tells the mutator what came of each. */
#include "fuzzer/engine/stages/mutants.h"

/* Ask before the run is judged. What seems needless in a seed is the structure that the user wants
 * us to have, so a seed gives way only if it is slow. Closest misses show in few runs, and are not
 * worth keeping a slow entry for. */
static bool is_faster_equal(const StageContext *context, const Entry *entry, const RunView *run) {
    if (run->cost * FASTER_FACTOR > entry->outcome.cost || entry->is_kept) return false;
    bool was_slow = is_slow(&context->evaluator->slow, entry->outcome.cost);
    if (!(entry->parent || was_slow) || !settings_use(context->settings, MECHANISM_FASTER) ||
        !own_features_are_in(entry_main_features(entry), run) ||
        !ended_as(context->evaluator, entry) || run->was_cut_short)
        return false;
    for (QueueId queue = 0; queue < QUEUE_COUNT; queue++)
        if (entry->own[queue] && !(was_slow && queue == QUEUE_MISSES) &&
            !own_features_are_in(entry->own[queue], run))
            return false;
    return true;
}

static QueueSet run_mutant(StageContext *context, Entry *entry, Bytes mutant, Logging logging) {
    Evaluator *evaluator = context->evaluator;
    const RunView *run = evaluator_execute(evaluator, mutant, logging);
    if (is_slow(&evaluator->slow, run->cost) && !is_slow(&evaluator->slow, entry->outcome.cost))
        mutator_drop_mutant(context->mutator);
    bool replaces = is_faster_equal(context, entry, run);
    QueueSet queues = evaluator_judge(evaluator);
    if (replaces && !queues && !entry->retired) {
        entry_take_outcome(entry, run);
        corpus_replace_input(evaluator->corpus, entry, mutant);
    }
    return queues;
}

static void try_mutant(StageContext *context, Entry *entry) {
    Bytes mutant = draft_mutant(context, entry);
    if (skips_as_slow(context, mutant)) return mutator_drop_mutant(context->mutator);
    bool is_sampled = entry->mutants % LOGGED_MUTANT_ODDS == 0 && context->settings->domains &&
                      settings_use(context->settings, MECHANISM_SAMPLE);
    Logging logging =
        is_sampled || entry->queue == QUEUE_MISSES ? LOG_MUTANT : usual_logging(context);
    learn_from_mutant(context, entry, run_mutant(context, entry, mutant, logging));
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
