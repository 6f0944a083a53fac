/* Runs chosen inputs, one at a time, in a worker that is replaced whenever one fails. */
#pragma once

#include "fuzzer/campaign/workers/watchdog.h"

typedef struct Replayer {
    Worker worker;
    double timeout;
    FaultPlan faults; /* for every run, until they are changed */
    Failure failure;  /* of the last run */
    /* If set, gets each MESSAGE_HOLD and MESSAGE_RELEASE. */
    void (*on_entry)(void *context, MessageKind kind, Bytes input);
    void (*on_poll)(void *context); /* if set, is called every few milliseconds during a run */
    void *context;
} Replayer;

typedef enum { REPLAY_PASSED, REPLAY_FAILED, REPLAY_ERROR } ReplayResult;

/* NULL on failure. */
Replayer *replayer_create(const Settings *settings, const char *scratch, Output output,
                          Error *error);
void replayer_destroy(Replayer *replayer);

ReplayResult replayer_run(Replayer *replayer, Bytes input, Error *error);

/* Lets the process end by itself, so that the target's exit handlers run. */
void replayer_finish(Replayer *replayer);

/* Ends the process, so that the next input runs in a fresh one. */
void replayer_reset(Replayer *replayer);
