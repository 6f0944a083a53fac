/* How the solver has its inputs run. */
#pragma once

#include "fuzzer/engine/execute/run_view.h"

typedef struct Solver Solver;

typedef enum {
    SOLVE_QUICK,    /* copy compared values and lengths into the input */
    SOLVE_THOROUGH, /* find the bytes behind each comparison, and solve for them */
} SolveEffort;

typedef enum {
    ATTEMPT_REFUSED, /* the caller's budget is spent */
    ATTEMPT_SKIPPED, /* this input was not run, but others may be */
    ATTEMPT_NOTHING_NEW,
    ATTEMPT_FOUND,
} AttemptResult;

/* If it runs the input, it leaves the log in the map. */
typedef AttemptResult Attempt(void *context, Bytes input, Logging logging);
