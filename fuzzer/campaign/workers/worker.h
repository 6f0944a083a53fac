/* A worker runs inputs for a supervisor. Its state is in shared memory and outlives its process, so
 * after a crash a new process carries on where the last one stopped. */
#pragma once

#include <stdio.h>

#include "fuzzer/campaign/workers/stopwatch.h"
#include "fuzzer/engine/evaluate/replay.h"
#include "fuzzer/engine/stages/search.h"

typedef enum { ROLE_FUZZ, ROLE_REPLAY } Role;

/* What becomes of the target's standard output and error once it has started. */
typedef enum { OUTPUT_DROPPED, OUTPUT_KEPT, OUTPUT_SHOWN } Output;

typedef struct {
    const Settings *settings; /* with max_len decided */
    const TokenList *dictionary;
    /* A folder for the file that @@ names and for the target's own files. It is "" under
     * libFuzzer's flags, where the target has started before any folder could be made. */
    const char *scratch;
    Role role;
    Output output;
    uint64_t seed;
} WorkerPlan;

/* For noticing that a run is stuck. */
typedef struct {
    uint64_t executions;
    Stopwatch run;
    double slowest;         /* of the runs that were seen to end */
    unsigned continuations; /* the supervisor's, when the worker was last seen not to be stopped */
} RunWatch;

typedef struct Worker {
    WorkerPlan plan;
    Arena *arena;
    CoverageMap *map;
    Recorder *recorder;
    Channel *channel;
    Evaluator *evaluator;
    Search *search;        /* only in ROLE_FUZZ */
    RunListener *listener; /* only in ROLE_REPLAY */
    Input message;         /* the supervisor's buffer */
    Ring *inbox, *outbox;

    pid_t pid; /* 0 between processes */
    int lifeline, output;
    int status; /* of the last process that ended by itself */
    /* If set, a process is already waiting to be this worker, and this is called in place of fork.
     */
    void (*use_waiting_process)(struct Worker *worker);
    uint64_t memory, peak_memory;
    RunWatch stopwatch;
    Stopwatch start; /* of its process */
} Worker;

/* Reserves the arena, the coverage map and the output file, which must exist before a fork. */
bool worker_reserve(Worker *worker, Error *error);

/* The next worker_create takes this reserved worker's memory, and reserves none. NULL cancels. */
void worker_set_spare(const Worker *worker);

bool worker_create(Worker *worker, WorkerPlan plan, Error *error);
void worker_destroy(Worker *worker);

/* Leaves its memory out of the processes that are forked from now on, or lets them have it. */
void worker_hide_from_children(const Worker *worker, bool hidden);

/* False if the target is seen to have written over what the worker and the supervisor share. */
bool worker_is_intact(const Worker *worker);

/* Whether its process refused to work because none of the target's code is instrumented. */
bool worker_lacks_edges(const Worker *worker);

/* If the worker is not intact, this is the last count that the watchdog saw. */
uint64_t worker_executions(const Worker *worker);

/* The faults that happened in the run of `age` executions before the newest. */
FaultPlan worker_past_faults(const Worker *worker, uint64_t age);

/* If the process has ended, ends whatever it started too, and gives its wait status. */
bool worker_reap(Worker *worker, int *status);

/* Ends the process now. */
void worker_kill(Worker *worker);

/* The end of what the target printed since the last call, for the caller to free. */
char *worker_take_output(Worker *worker);

/* Takes the same, and prints it. */
void worker_print_output(Worker *worker, FILE *out);
