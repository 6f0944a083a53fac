/* Finds out the arguments of a harness that was started directly, with libFuzzer's flags.
 *
 * The target's main and LLVMFuzzerInitialize may change the arguments, and the supervisor runs
 * neither. So it forks one child, the probe, which runs them, reports the arguments and waits. The
 * probe then becomes the first worker, so that the target starts only once. */
#pragma once

#include "fuzzer/campaign/workers/worker.h"

typedef struct {
    int argc;
    char **argv;
    const CoverageMap *map;
} ProbedArguments;

/* Forks the probe, waits for its report, and moves to its current folder. Meanwhile signals are
 * passed on to the probe, and if it ends, this process ends in the same way. If it passes the
 * limits on a start-up, this process says so and ends with STATUS_MISUSE. */
bool argument_probe_start(ProbedArguments *report, const Settings *limits, Error *error);

/* Ends the probe, when no worker is needed. */
void argument_probe_end(void);

bool argument_probe_is_this_process(void);

/* In the probe: reports, and serves once it has been made a worker. */
_Noreturn void argument_probe_report(int argc, char **argv, Harness harness);
