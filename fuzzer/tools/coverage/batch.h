/* Replays many files for the price of one round trip to the worker. The supervisor sends the first,
 * and the worker then reads and runs the next ones by itself for a short time slice. If it dies or
 * the watchdog kills it, `next` tells which file was to blame. */
#pragma once

#include "fuzzer/campaign/supervisor/replay_job.h"

/* It must live in the replay job's arena, which the worker shares. */
typedef struct {
    ReplayJob *replay;
    const char *doing;     /* for the meter */
    const uint32_t *order; /* places in the replay job's inputs; NULL for all, as they stand */
    size_t count;
    double deadline; /* by clock_now; 0 for none */
    bool logs;       /* whether comparisons are logged */

    /* Gets each run that passes, in the worker, before the map is cleared. */
    void (*take)(void *context, uint32_t input);
    void (*take_start)(void *context); /* optional: the same for the target's start-up */
    void *context;

    size_t next, sent;
    size_t passed, failed, vanished;
    bool is_in_slice; /* the worker clears this, unless it dies first */
} Batch;

/* Gives a job that has an arena and a max_len its input buffer and a silent replayer. */
bool batch_start_replayer(ReplayJob *replay, const char *scratch);

/* False for an error, which is the replay job's. A file that fails or is gone is only counted. */
bool batch_run(Batch *batch);
