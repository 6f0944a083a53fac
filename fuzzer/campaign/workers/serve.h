/* Starts a worker's process, and is what that process does from the fork to its last input. */
#pragma once

#include "fuzzer/campaign/workers/worker.h"

/* Forks the process. In the child, this does not return. */
bool worker_start(Worker *worker, Error *error);

/* Makes a worker of the probe, whose target is initialized. */
_Noreturn void serve_as_probe(const Worker *worker, Harness harness);

/* Whether this process is a worker that is on its way through the target's main. */
bool serve_is_awaiting_harness(void);

/* For __AFL_INIT. If this process is a worker that has been waiting for it, it becomes the fork
 * server, and this returns in each child. */
void serve_if_deferred(void);

/* The harness is initialized: does the worker's job. */
_Noreturn void serve(Harness harness);
