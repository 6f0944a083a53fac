/* Samples the stack of the thread that runs the target, inside a worker.
 *
 * The timer counts that thread's CPU time, so it never fires while the thread is blocked, and no
 * sleep ends early with EINTR. It is a timer of its own, which leaves SIGPROF to the target. */
#pragma once

#include "fuzzer/engine/execute/executor.h"

enum { MOST_SAMPLES = 4096, MOST_SAMPLED_FRAMES = 256 };

typedef struct {
    unsigned label;
    unsigned ticks; /* of the kernel's clock, that it stands for; 0 if it was never completed */
    size_t depth;
    uintptr_t frames[MOST_SAMPLED_FRAMES]; /* innermost first */
} Sample;

/* It lives in an arena that the worker shares. */
typedef struct {
    volatile unsigned label; /* the next samples get this one */
    double tick_seconds;     /* 0 if sampling never started */
    size_t count;
    Sample samples[MOST_SAMPLES];
} Sampler;

/* From now on, samples the runs of this process and of its fork server's children. If the system
 * has no timer to give, or the target has taken the signal, there are no samples. */
void sampler_start(Sampler *sampler, Executor *executor);
