/* Watches a worker from outside, where the target cannot interfere, and says how its run failed. */
#pragma once

#include "fuzzer/campaign/failure/failure.h"
#include "fuzzer/campaign/workers/process.h"
#include "fuzzer/campaign/workers/worker.h"

typedef enum {
    HEALTH_GOOD,
    HEALTH_FAILED,    /* the last input is to blame; the worker's state is sound */
    HEALTH_CORRUPTED, /* it failed between runs or damaged the state, which must be made anew */
    HEALTH_LOST,      /* killed between runs, by someone else */
    HEALTH_DONE,
    HEALTH_BROKEN, /* it cannot run inputs at all; `error` says why */
} Health;

/* Checks the worker once. Unless the result is HEALTH_GOOD, its process has ended or been killed.
 * `failure` is filled in for HEALTH_FAILED and HEALTH_CORRUPTED. `timeout` is in seconds. */
Health watchdog_check(Worker *worker, double timeout, Failure *failure, Error *error);

/* Reads a MESSAGE_GUEST_FAILURE. False if it is malformed. */
bool failure_from_message(Failure *failure, Bytes message, Bytes *input);
