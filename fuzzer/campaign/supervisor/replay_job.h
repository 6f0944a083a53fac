/* A replay job runs the files that the command line names, to replay, minimize or merge them. It
 * does not fuzz, and has no campaign folder. */
#pragma once

#include "fuzzer/campaign/findings/minimize.h"
#include "fuzzer/campaign/storage/store.h"

/* A front end fills in the first group of members, and words the result itself. */
typedef struct ReplayJob {
    Settings settings;
    void (*on_failure)(struct ReplayJob *replay, const char *path); /* of an input to be merged */
    Meter *meter;                                                   /* optional */

    Arena *arena;
    Listing inputs;
    Input input; /* the one that ran last */
    Path scratch;
    Replayer *replayer;
    size_t failures;
    FaultPlan faults; /* of the input that ran last, or of the minimized one */
    Identity bug;     /* the bug that minimizing preserved */
    Coverage before;  /* of the folder that was merged into */
    Error error;
} ReplayJob;

/* Lists the operands' files in `inputs`, and prepares a worker for them. */
bool replay_job_open(ReplayJob *replay, Output output);

/* Runs the file with its faults; see stored_faults_find. */
ReplayResult replay_job_run(ReplayJob *replay, const char *path);

/* Minimizes the one operand. */
bool replay_job_shrink(ReplayJob *replay, Bytes *smallest);

/* Adds to the store what it lacks, from the operands after the first. */
bool replay_job_merge_into(ReplayJob *replay, Store *store);

void replay_job_close(ReplayJob *replay);
