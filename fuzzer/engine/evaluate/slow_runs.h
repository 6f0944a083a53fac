/* Keeps slow runs to a share of the work.
 *
 * A run is slow if it costs many times what the middle one of the favored entries does. Two kinds
 * have a share each: the turns of slow entries, and the slow mutants of other entries. The second
 * kind cannot be known beforehand. So while it is over its share, guests get fewer steps, and edits
 * that have made a mutant slow before are not run. */
#pragma once

#include "fuzzer/engine/corpus/entry.h"

enum { SLOW_EDITS = 8, LONGEST_SLOW_EDIT = 16 };

/* Moments are in the evaluator's work. The share is overdrawn until `due`. */
typedef struct {
    uint64_t due;
} SlowShare;

typedef struct {
    uint8_t size, bytes[LONGEST_SLOW_EDIT];
} SlowEdit;

typedef struct {
    uint64_t least_cost;     /* of a slow run */
    uint32_t magnitudes[65]; /* how many favored entries have a cost of each bit length */
    SlowShare entries, mutants;
    SlowEdit edits[SLOW_EDITS];
    uint32_t edit_count; /* of all that were ever remembered */
    bool keeps_steps;    /* the target fails when its steps are spent, so it must have them all */
} SlowRuns;

void slow_runs_init(SlowRuns *slow, bool is_enabled);

/* Call for each new seed or favored entry. */
void slow_runs_see_entry(SlowRuns *slow, const Entry *entry);

static inline bool is_slow(const SlowRuns *slow, uint64_t cost) {
    return cost >= slow->least_cost;
}

static inline bool is_overdrawn(SlowShare share, uint64_t now) {
    return now < share.due;
}

/* Counts a run that was made from `parent` and has just ended, if either is slow. */
void slow_runs_charge(SlowRuns *slow, const Entry *parent, const RunView *run, uint64_t now);

/* Such a run has found something, so its share gets a fresh start. */
void slow_runs_reward(SlowRuns *slow, const Entry *parent, const RunView *run);

/* The steps for a run that is made from `parent`, while slow mutants are over their share. */
uint64_t slow_runs_step_budget(const SlowRuns *slow, const Entry *parent, uint64_t max_steps);

/* Whether the mutant's edit holds one that has made the mutant of a fast parent slow. */
bool slow_runs_suspect(const SlowRuns *slow, const Entry *parent, Bytes mutant);
