/* The life of a worker's process, from the fork to the last input. */
#pragma once

#include "fuzzer/campaign/workers/worker.h"

/* Prepares the process, and then starts the target's main or the fork server. */
_Noreturn void serve_begin(const Worker *worker);

/* Makes a worker of the probe, whose target is initialized. */
_Noreturn void serve_as_probe(const Worker *worker, Harness harness);

/* Whether this process is a worker whose target has been sent to main. */
bool serve_is_awaiting_harness(void);

/* The target is initialized: does the worker's job. */
_Noreturn void serve(Harness harness);
