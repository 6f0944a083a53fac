/* Execute, judge, keep: what happens to every input, wherever it came from. */
#pragma once

#include "fuzzer/engine/stages/search.h"

/* What to do about a run's comparisons. */
typedef enum {
    WATCH_NOTHING,
    WATCH_ONLY,   /* log them */
    WATCH_MUTANT, /* and keep the input if it is a closest miss */
    WATCH_ENTRY,  /* the input is the parent's own: the parent gets the credit */
} Watch;

typedef struct {
    Verdict verdict;
    bool meets_claim;
    uint32_t lanes; /* in which it had something new that is not noise */
} Trial;

static inline bool search_is_over(const Search *search) {
    return search->executor->recorder->executions >= search->channel->run_limit ||
           atomic_load_explicit(&search->channel->stop, memory_order_relaxed);
}

static inline bool turn_goes_on(const Search *search) {
    return !search->parent->retired && !search_is_over(search);
}

/* Beside the run of a heavy host, its guest's comparisons cost little. */
static inline Watch least_watch(const Search *search) {
    return search->executor->ignores_host ? WATCH_ONLY : WATCH_NOTHING;
}

/* `claim` may be NULL. The parent may be retired by the time this returns, so `input` must not be
 * the parent's own memory. */
Trial try_input(Search *search, Bytes input, Watch watch, const Claim *claim);

/* For a seed, a stored entry or another worker's find. */
void replay_input(Search *search, Bytes input);

/* The two halves of try_input, for a caller that must look at the map in between. */
Verdict trial_execute(Search *search, Bytes input, Watch watch);
Trial trial_judge(Search *search, Bytes input, Watch watch, Verdict verdict);
