/* A process that is sent through the target's main before there are any settings, because only
 * main and LLVMFuzzerInitialize can say what the arguments are.
 *
 * It reports them and waits. Then it becomes the first worker, so the target starts only once. */
#pragma once

#include "fuzzer/campaign/workers/worker.h"

typedef struct {
    int argc;
    char **argv;
    const CoverageMap *map;
} ProbedArguments;

/* Returns once the probe has reported, in the folder that it is in. Until then this process stands
 * in for it: signals are passed on, and if it ends, this one ends in the same way. */
bool argument_probe_start(ProbedArguments *report, Error *error);

/* Ends an argument probe that is not needed as a worker. */
void argument_probe_end(void);

bool argument_probe_is_this_process(void);

/* In the probe: reports, and serves once it has been made a worker. */
_Noreturn void argument_probe_report(int argc, char **argv, Harness harness);
