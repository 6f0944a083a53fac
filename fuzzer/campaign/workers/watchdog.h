/* Watches a worker from outside, where the target cannot interfere, and says how its run failed. */
#pragma once

#include "fuzzer/campaign/failure/failure.h"
#include "fuzzer/campaign/workers/worker.h"

typedef enum {
    HEALTH_GOOD,
    HEALTH_FAILED,    /* the last input is to blame; the worker's state is sound */
    HEALTH_CORRUPTED, /* the target failed between runs, or wildly; the state is not sound */
    HEALTH_LOST,      /* killed between runs, by someone else */
    HEALTH_DONE,
    HEALTH_BROKEN, /* it cannot run inputs at all; `error` says why */
} Health;

/* Unless its health is good, the worker has no process afterwards. Fills in `failure` if there is
 * one. A run may take `timeout` seconds. */
Health watchdog_check(Worker *worker, double timeout, Failure *failure, Error *error);

/* In bytes; 0 if the process is gone. */
uint64_t private_memory(pid_t pid);

/* Reads a MESSAGE_GUEST_FAILURE. False if it is malformed. */
bool failure_from_message(Failure *failure, Bytes message, Bytes *input);
