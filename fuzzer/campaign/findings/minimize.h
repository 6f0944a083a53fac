/* Shortens a failing input, or a failing series of inputs, as long as it shows the same bug. */
#pragma once

#include "fuzzer/base/meter.h"
#include "fuzzer/campaign/findings/finding.h"
#include "fuzzer/campaign/workers/replayer.h"

typedef struct {
    Replayer *replayer;
    Arena *arena;
    Identity bug;
    double deadline;       /* by clock_now */
    Meter *meter;          /* optional */
    FaultPlan faults;      /* by name, for the input */
    bool is_gradual;       /* as in Failure: memory may then run out anywhere */
    GuestTrace series_end; /* of the run that ends the series, with its faults */
} Minimizer;

/* The input must be the last that ran. Shortens it, drops the faults that it does not need, and
 * returns whether there is a result to store. If so, the last run was of the result, in a fresh
 * process and with the full timeout. */
bool minimize_input(Minimizer *minimizer, Bytes *input, FailureKind kind);

/* Runs the input with these faults in a fresh process. If the bug shows, and shows again in another
 * with the same faults given by name, sets `faults` to those and returns true. */
bool minimize_confirm(Minimizer *minimizer, Bytes input, FaultPlan faults);

/* Runs the series in a fresh process. If the bug shows, cuts the series to the runs and faults that
 * it needs, ending with the one that failed, and returns true. */
bool minimize_series(Minimizer *minimizer, Series *series);
