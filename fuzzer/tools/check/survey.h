/* What the entries show of the things that an interpreter could report, but may not: its fault
 * points, its allocations, its assertions and its guest's comparisons. */
#pragma once

#include "fuzzer/base/table.h"
#include "fuzzer/engine/execute/executor.h"

enum { MOST_SURVEYED_FAULTS = 64 };

/* Of the fault points with one name. */
typedef struct {
    char name[FAULT_NAME_SIZE];
    uint64_t points, contexts;
} FaultFacts;

/* The counts are summed over one run of each entry. */
typedef struct {
    uint64_t runs, steps, allocations, guest_comparisons;
    bool guest_branches; /* it has been seen to jump, or has described a branch */
    bool imports_assert;
    size_t fault_count;
    FaultFacts faults[MOST_SURVEYED_FAULTS]; /* in the order of their names */
} Survey;

/* It lives in an arena that the worker shares. */
typedef struct {
    Arena *arena;
    Survey survey;
    Table contexts;
    uint64_t allocations; /* of the run that is being surveyed */
} Surveyor;

/* Called after a run in place of the feedback. It runs the input again with its comparisons logged,
 * and leaves the map clean. `context` is a Surveyor. */
void surveyor_take_run(void *context, Executor *executor);
