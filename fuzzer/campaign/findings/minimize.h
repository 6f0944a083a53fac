/* Shortens a failing input, or a failing series of inputs, as long as it shows the same bug. */
#pragma once

#include "fuzzer/base/meter.h"
#include "fuzzer/campaign/findings/finding.h"
#include "fuzzer/campaign/workers/replayer.h"

typedef struct {
    Replayer *replayer;
    Arena *arena;
    Identity bug;
    double deadline; /* by clock_now */
    Meter *meter;    /* optional */
} Minimizer;

/* The input must be the last that ran. The result is checked in a fresh process, with the full
 * timeout. */
Bytes minimize_input(Minimizer *minimizer, Bytes input, FailureKind kind);

/* Runs the series in a fresh process. If the bug shows, cuts the series to the inputs that it
 * needs, ending with the one that failed, and returns true. */
bool minimize_series(Minimizer *minimizer, InputList *series);
