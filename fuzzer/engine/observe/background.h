/* Keeps the target's background threads out of the feedback.
 *
 * All threads count in one map, so a collector's or a timer's edges would make any input look new.
 * The worker therefore pauses now and then, and whatever moves in the map while no input runs is
 * ignored from then on. A thread that works for the input is idle then, and keeps its coverage. */
#pragma once

#include "fuzzer/engine/execute/channel.h"
#include "fuzzer/engine/observe/feedback.h"

/* All zeros is a new one. */
typedef struct {
    bool is_checked; /* the caller clears it when an input is kept */
    unsigned quiet_pauses, reports;
    double first_pause, paused_seconds;
} Background;

/* Call between runs. It pauses only if the process has had a second thread, and not if that would
 * take more than a small share of the time. It overwrites the last run's log. */
void background_check(Background *background, Feedback *feedback, Channel *channel);
