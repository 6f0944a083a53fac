/* Finds how much of its time a target is blocked. The supervisor looks at it through /proc, which
 * the target cannot notice. Unlike the difference between wall-clock and CPU time, this does not
 * take a busy machine for a waiting target. */
#pragma once

#include "fuzzer/campaign/workers/worker.h"

typedef enum { WAIT_OTHER, WAIT_SLEEP, WAIT_THREAD, WAIT_CHILD, WAIT_IO, WAIT_KINDS } WaitKind;

typedef struct {
    size_t polls; /* that found a run in progress */
    size_t blocked, kinds[WAIT_KINDS];
} Waits;

/* Looks once at the main thread of the process that is running the worker's input, if any is. */
void waits_poll(Waits *waits, const Worker *worker);

WaitKind waits_commonest(const Waits *waits);
