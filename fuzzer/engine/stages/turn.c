#include "fuzzer/engine/stages/turn.h"

#include "fuzzer/engine/evaluate/evaluator.h"
#include "fuzzer/engine/evaluate/messages.h"
#include "fuzzer/engine/mutate/custom_mutator.h"
#include "fuzzer/engine/stages/advice.h"
#include "fuzzer/engine/stages/decimals.h"
#include "fuzzer/engine/stages/pairing.h"
#include "fuzzer/engine/stages/solving.h"
#include "fuzzer/engine/stages/trim.h"

enum {
    SHORTEST_TURN = 32, /* mutants */
    LONGEST_TURN = 1024,
    TURN_WORK = 1 << 21,
    DEATH_WORK = 1 << 18, /* about what a new process costs */
    LOGGED_MUTANT_ODDS = 128,
    SAMPLED_COMPARISONS = 64,
};

/* Runs the entry itself, for what its comparisons can teach the mutator. */
static void rehearse(Search *search, Entry *entry) {
    Vocabulary *vocabulary = &search->mutator->vocabulary;
    bool first = entry->mutants == 0;
    const Claim *inherited = first && entry->parent ? entry_main_claim(entry->parent) : NULL;
    search->executor->heap.insist = first;
    input_assign(&search->mutant, entry->input);
    Trial trial = try_input(search, input_bytes(&search->mutant), first ? WATCH_ENTRY : WATCH_ONLY,
                            inherited);
    if (inherited && trial.meets_claim && entry->lane <= entry->parent->lane)
        entry->parent->overtaken = true;
    vocabulary_learn(vocabulary, entry->input,
                     first && search_is_led_by(search, entry) ? SIZE_MAX : SAMPLED_COMPARISONS,
                     &search->rng);
    vocabulary_take_hints(vocabulary, &search->rng);
    if (first) decimals_try(search, entry);
}

static void make_mutant(Search *search, const Entry *parent) {
    if (custom_mutation_is_due(&search->rng)) {
        custom_mutate(search->mutator, search->executor->recorder, parent, &search->mutant,
                      &search->rng);
        feedback_discard(search->feedback);
    } else {
        mutate(search->mutator, parent, &search->mutant, &search->rng);
    }
}

static void try_mutant(Search *search, Entry *parent) {
    make_mutant(search, parent);
    Bytes mutant = input_bytes(&search->mutant);
    bool sampled = ++parent->mutants % LOGGED_MUTANT_ODDS == 0 && search_is_guided(search);
    Watch watch = sampled || parent->lane == QUEUE_COMPARE ? WATCH_MUTANT : least_watch(search);
    bool smaller = mutant.size < parent->input.size && search->trims;

    Trial trial = try_input(search, mutant, watch, smaller ? entry_main_claim(parent) : NULL);
    if (trial.lanes) mutator_reward(search->mutator, __builtin_ctz(trial.lanes));
    if (search->mutator->parent_is_text && parent->verdict != VERDICT_REJECTED)
        mutator_learn_verdict(search->mutator, trial.verdict != VERDICT_REJECTED);
    if (sampled)
        vocabulary_learn(&search->mutator->vocabulary, mutant, SAMPLED_COMPARISONS, &search->rng);
    if (trial.meets_claim && trial.verdict == parent->verdict) shrink_entry(search, parent, mutant);
}

/* Turns start short, so that the frontier can move on, and lengthen as an entry ages. */
static void mutate_for_a_turn(Search *search, Entry *entry) {
    uint64_t mutants = MIN(MAX(entry->mutants / 2, SHORTEST_TURN), LONGEST_TURN);
    uint64_t steps_forward = search->steps_forward;
    search->mutation_start = search->work;
    mutator_begin_turn(search->mutator, entry);
    while (mutants-- && search->work - search->mutation_start < TURN_WORK && turn_goes_on(search))
        try_mutant(search, entry);
    stage_charge(&search->stages, STAGE_MUTATE, search->work - search->mutation_start,
                 search->steps_forward > steps_forward);
}

static void end_turn(Search *search) {
    TurnCost cost = {search->work - search->turn_start,
                     search->parent->mutants - search->first_mutant,
                     search->work - search->mutation_start};
    schedule_charge(search->schedule, search->parent, cost);
    search->parent = NULL;
    ledger_review_muffled(&search->feedback->ledger);
    advice_take_new(search);
    announce_coverage(search);
}

static void favour_guest(Search *search, bool favoured) {
    search->executor->ignores_host = favoured;
    search->schedule->favours_guest = favoured;
    search->mutator->favours_records = favoured;
}

void turn_take(Search *search, Entry *entry) {
    search->parent = entry;
    search->turn_start = search->mutation_start = search->work;
    search->first_mutant = entry->mutants;
    favour_guest(search, search_follows_guest(search));
    if (!entry->trimmed) trim_entry(search, entry);
    if (search_is_guided(search) && turn_goes_on(search) && entry->deaths < MOST_DEATHS)
        rehearse(search, entry);
    if (search_is_guided(search) && turn_goes_on(search)) solve_if_due(search, entry);
    pair_entry(search, entry);
    mutate_for_a_turn(search, entry);
    end_turn(search);
}

void turn_end_in_death(Search *search) {
    bool was_mutating = search->parent->mutants > search->first_mutant;
    search->parent->deaths += !was_mutating && search->parent->deaths < MOST_DEATHS;
    search->work += DEATH_WORK;
    end_turn(search);
}
