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
} ScoutReport;

/* Returns once the scout has reported, in the folder that it is in. Until then this process stands
 * in for it: signals are passed on, and if it ends, this one ends in the same way. */
bool scout_send(ScoutReport *report, Error *error);

/* Ends a scout that is not needed as a worker. */
void scout_dismiss(void);

/* If a scout is waiting, gives a new worker the memory that it shares. */
bool scout_hand_over(Worker *worker);

/* Makes the scout that worker's process. */
void scout_enlist(Worker *worker);

bool scout_is_this_process(void);

/* In the scout: reports, and serves when it is enlisted. */
_Noreturn void scout_report(int argc, char **argv, Harness harness);
