/* Measures the work that nothing counts: time in a library that is not instrumented, or asleep.
 *
 * The clock makes a campaign unrepeatable, so one with a limit on runs leaves the timer disabled.
 * And it costs as much as a run of a small harness, so runs are timed only while they are slow. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "fuzzer/base/clock.h"
#include "fuzzer/engine/policy/tuning.h"

/* What this thread has had of the processor, up to a moment. */
typedef struct {
    double moment, cpu_seconds;
    long preemptions;
} ThreadUsage;

/* All zeros is a disabled one. */
typedef struct {
    bool is_enabled, is_timing;
    uint32_t runs;
    double started, seconds; /* of the last run that was timed */
    double reviewed, timing_until;
    double usual_seconds; /* from one run to the next, on average */
    ThreadUsage usage;
} RunTimer;

/* Call in each process. */
void run_timer_start(RunTimer *timer, bool is_enabled);

void run_timer_review(RunTimer *timer);

static inline void run_timer_begin_run(RunTimer *timer) {
    if (++timer->runs % RUNS_PER_TIMER_REVIEW == 0 && timer->is_enabled) run_timer_review(timer);
    if (timer->is_timing) timer->started = clock_now();
}

static inline void run_timer_end_run(RunTimer *timer) {
    if (timer->is_timing) timer->seconds = clock_now() - timer->started;
}

/* For a run that was timed: the work that its time stands for, if that is far more than was
 * counted. Otherwise 0. */
uint64_t run_timer_uncounted_work(RunTimer *timer, uint64_t counted);
