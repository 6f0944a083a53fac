/* Runs the entries back to back in one worker, with a clock and the sampler on. Two trivial inputs
 * run in between. They give the target nothing to do, so what they cost is its start-up. */
#pragma once

#include "fuzzer/base/records.h"
#include "fuzzer/tools/check/sampler.h"
#include "fuzzer/tools/check/waits.h"

/* These are the labels of the samples too. Many harnesses return at once if the input is empty,
 * which is why a single newline is tried as well. */
typedef enum { TIMED_ENTRIES, TIMED_EMPTY, TIMED_NEWLINE, TIMED_KINDS } TimedKind;

typedef struct {
    uint64_t runs; /* that ended */
    double seconds;
} RunTimes;

typedef struct {
    RunTimes times[TIMED_KINDS];
    Waits waits; /* while entries ran */
    const Sampler *sampler;
} Timing;

static inline double run_times_mean(RunTimes times) {
    return times.runs ? times.seconds / (double)times.runs : 0;
}

/* Timing ends at whichever comes first. The seconds are extended if they showed too little. */
typedef struct {
    uint64_t runs; /* of entries */
    double seconds;
} TimingLimits;

/* The samples last as long as the process, and their addresses are valid in it. */
bool time_entries(const Records *entries, TimingLimits limits, const Settings *settings,
                  const char *scratch, Timing *timing, Error *error);
