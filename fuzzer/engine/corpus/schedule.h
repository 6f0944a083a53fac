/* Chooses the entry to work on next: first a lane, by its share, and then an entry at that lane's
 * frontier. All costs are in work, never in seconds, so that campaigns repeat. */
#pragma once

#include "fuzzer/engine/corpus/queue.h"

typedef struct {
    Queue queue;
    double share;
    double pass; /* work received, over the share: the lowest goes next */
    /* Recent; both decay. */
    double work;
    double finds[QUEUE_COUNT]; /* by mutants of this lane's entries, for each lane */
} LaneAccount;

typedef struct {
    Arena *arena;
    const Settings *settings;
    uint64_t turns;
    double effort; /* on the entries of the strong lanes */
    double clock;  /* the pass of the lane that went last */
    bool out_of_turn;
    bool favours_guest; /* over the host's edges */
    LaneAccount lanes[QUEUE_COUNT];
} Schedule;

Schedule *schedule_create(Arena *arena, const Settings *settings);

void schedule_add(Schedule *schedule, Entry *entry);
void schedule_remove(Schedule *schedule, Entry *entry);

/* There must be an entry. */
Entry *schedule_next(Schedule *schedule, Rng *rng);

typedef struct {
    uint64_t work;
    uint64_t mutants, mutation_work; /* only these make the entry well tried */
} TurnCost;

/* Ends the entry's turn. */
void schedule_charge(Schedule *schedule, Entry *entry, TurnCost cost);

/* A mutant of `parent` had something new in these lanes. */
void schedule_reward(Schedule *schedule, const Entry *parent, uint32_t lanes);
