/* Times the target against a limit, by looking at the clock every few milliseconds. Time for which
 * the watcher was itself stopped, frozen or in a debugger is not the target's. */
#pragma once

#include <stdbool.h>
#include <sys/param.h>

#include "fuzzer/base/clock.h"

typedef struct {
    double looked; /* by clock_now */
    double elapsed;
} Stopwatch;

static inline Stopwatch stopwatch_start(void) {
    return (Stopwatch){.looked = clock_now()};
}

/* Adds the time since the last look, unless the target is known to be stopped, and returns the sum.
 * A long gap may hide a stop, so it counts for no more than a small share of the limit. */
static inline double stopwatch_look(Stopwatch *watch, double limit, bool is_stopped) {
    const double usual_gap = 0.02, share_of_limit = 0.125;
    double now = clock_now(), longest_gap = MAX(usual_gap, share_of_limit * limit);
    if (!is_stopped) watch->elapsed += MIN(now - watch->looked, longest_gap);
    watch->looked = now;
    return watch->elapsed;
}
