/* The main loop of a worker that only runs the inputs that it is sent. */
#pragma once

#include "fuzzer/engine/evaluate/evaluator.h"

/* For a tool that reads runs itself, in place of the feedback. Both are called in the worker. */
typedef struct {
    /* Gets the executor after each input. It may run more inputs, and must leave the map clean. */
    void (*take_run)(void *context, Executor *executor);
    /* Optional: sees what the target reported while it started. */
    void (*take_start)(void *context);
    void *context;
} RunListener;

/* Returns when the supervisor says stop. It may set or change the listener between inputs. */
void replay_run(Evaluator *evaluator, const RunListener *listener);
