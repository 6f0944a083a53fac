/* One worker's search: its corpus, feedback, schedule and random state.
 *
 * All of it is in the worker's arena. When the target kills the process, the next one calls
 * search_recover and carries on. */
#pragma once

#include "fuzzer/engine/corpus/schedule.h"
#include "fuzzer/engine/evaluate/channel.h"
#include "fuzzer/engine/mutate/mutator.h"
#include "fuzzer/engine/observe/feedback.h"
#include "fuzzer/engine/solve/solver.h"
#include "fuzzer/engine/stages/stages.h"

typedef struct {
    Arena *arena;
    const Settings *settings;
    Channel *channel;
    Rng rng;

    Executor *executor;
    Feedback *feedback;
    Corpus corpus;
    Schedule *schedule;
    Mutator *mutator;
    Solver *solver;

    Entry *parent; /* whose turn it is; NULL between turns */
    uint64_t work, turn_start, mutation_start;
    uint64_t first_mutant;  /* of the parent's, in this turn */
    uint64_t steps_forward; /* finds in strong lanes */
    StageAccounts stages;
    size_t own_seeds_run; /* of the harness's */
    bool began, trims;
    bool only_replays; /* then a guest failure is announced every time */
    /* If set, takes each replayed run in place of the feedback. */
    void (*observe)(void *observer, Verdict verdict);
    void (*observe_start)(void *observer); /* if set, sees what the target's start-up reported */
    void *observer;
    Table guest_failures;
    Input mutant, trimmed, message;
} Search;

Search *search_create(Arena *arena, const Settings *settings, Channel *channel, Executor *executor,
                      TokenList *dictionary, uint64_t seed);

static inline bool search_is_guided(const Search *search) {
    return search->settings->domains != 0;
}

/* Whether the entry was a step forward. */
static inline bool search_is_led_by(const Search *search, const Entry *entry) {
    return ledger_leading_lanes(&search->feedback->ledger) >> entry->lane & 1;
}

static inline bool search_follows_guest(const Search *search) {
    return search->feedback->ledger.host_is_heavy;
}

/* Call at the start of each process, when the target is ready. */
void search_recover(Search *search);

/* Runs what is in the inbox, and keeps what is new. */
void search_replay_inbox(Search *search);

/* Returns when the supervisor says stop, or at the limit on runs. */
void search_run(Search *search);
