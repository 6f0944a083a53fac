/* How the solver has its inputs run. */
#pragma once

#include "fuzzer/engine/execute/run_view.h"

typedef struct Solver Solver;

typedef enum {
    SOLVE_QUICK,    /* copy compared values and lengths into the input */
    SOLVE_THOROUGH, /* find the bytes behind each comparison, and solve for them */
} SolveEffort;

typedef enum { ATTEMPT_REFUSED, ATTEMPT_NOTHING_NEW, ATTEMPT_FOUND } AttemptResult;

/* Runs the input, unless the caller's budget is spent, and leaves its log in the map. */
typedef AttemptResult Attempt(void *context, Bytes input, Logging logging);
