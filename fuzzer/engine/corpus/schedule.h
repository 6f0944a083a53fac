/* Chooses the entry that gets the next turn: first a queue, and then an entry in that queue.
 *
 * Queues share the work by stride scheduling. Each has a share and a virtual time, and the queue
 * with the lowest virtual time goes next. A turn adds its work, divided by the share, to that time.
 * So a queue with a share of 8 gets four times the work of one with a share of 2. */
#pragma once

#include "fuzzer/base/rng.h"
#include "fuzzer/engine/corpus/queue.h"
#include "fuzzer/engine/policy/policy.h"

typedef struct {
    Queue entries;
    double share, virtual_time;
    /* These two fade, so that they describe the recent past. */
    double work;
    double finds[QUEUE_COUNT]; /* made from this queue's entries, by the queue that they went to */
} QueueAccount;

typedef struct {
    Arena *arena;
    const Settings *settings;
    const Policy *policy;
    uint64_t turns;
    double strong_effort; /* the effort on all entries of the strong queues */
    double virtual_time;  /* of the queue that went last */
    bool is_free_turn;    /* the present turn is not charged to its queue */
    QueueAccount queues[QUEUE_COUNT];
} Schedule;

Schedule *schedule_create(Arena *arena, const Settings *settings, const Policy *policy);

void schedule_add(Schedule *schedule, Entry *entry);
void schedule_remove(Schedule *schedule, Entry *entry);

/* There must be an entry. */
Entry *schedule_next(Schedule *schedule, Rng *rng);

typedef struct {
    uint64_t work;                   /* of all stages; the queue pays for this */
    uint64_t mutants, mutation_work; /* only these add to the entry's effort */
} TurnCost;

/* Ends the entry's turn. */
void schedule_charge(Schedule *schedule, Entry *entry, TurnCost cost);

/* An input made from `parent` had new features in these queues. */
void schedule_reward(Schedule *schedule, const Entry *parent, QueueSet queues);
