/* An input that is kept, because it has features of its own. */
#pragma once

#include "fuzzer/engine/corpus/own_features.h"
#include "fuzzer/engine/policy/domains.h"

/* How an input's run went. */
typedef struct {
    Verdict verdict;
    const FaultPlan *faults; /* that it needs for its features, and its mutants run with; or NULL */
    bool has_error, has_guessed_steps;
    uint64_t cost, steps;
} Outcome;

typedef struct Entry {
    Bytes input;
    Outcome outcome;
    OwnFeatures *own[QUEUE_COUNT];
    QueueId queue;        /* the one that it is scheduled in */
    struct Entry *parent; /* NULL for a seed, or for what another worker found */
    bool retired; /* it has no feature left. Only its input is freed, so pointers stay good */
    bool is_kept; /* a seed that stays even with no feature left */
    Span change;  /* the bytes in which it differs from its parent */

    /* What has been done with it. */
    bool trimmed, renamed, faults_tried, was_nested, next_byte_swept;
    bool has_favored_child;
    bool is_superseded; /* a child in a queue at least as strong has its main features too */
    uint8_t deaths;     /* of the worker, in a stage before mutation */
    uint8_t solves;
    uint32_t partners;           /* how many of the favored entries it has been paired with */
    uint64_t mutants, solved_at; /* so far, and when it was last solved */

    /* The corpus's and the queue's. */
    size_t position, heap_position;
    double effort; /* how much it has been mutated; see schedule.c */
} Entry;

/* For an entry whose input is replaced by that of a run which ended as its own did. */
static inline void entry_take_outcome(Entry *entry, const RunView *run) {
    entry->outcome.has_error = run->has_error;
    entry->outcome.cost = run->cost;
    entry->outcome.steps = run->map->run.steps;
}

/* The features that it is scheduled and trimmed for. NULL if it has lost them. */
static inline const OwnFeatures *entry_main_features(const Entry *entry) {
    return entry->own[entry->queue];
}
