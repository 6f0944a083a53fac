/* Makes the comparisons that an input fails come out the other way.
 *
 * The solver only proposes inputs. Whoever runs them judges and keeps them as usual. */
#pragma once

#include "fuzzer/base/rng.h"
#include "fuzzer/engine/corpus/corpus.h"

typedef enum {
    SOLVE_QUICK,    /* copy compared values and lengths into the input */
    SOLVE_THOROUGH, /* find the bytes behind each comparison, and solve for them */
} SolveEffort;

typedef enum { ATTEMPT_REFUSED, ATTEMPT_DULL, ATTEMPT_FOUND } AttemptResult;

typedef enum {
    ATTEMPT_BLIND,
    ATTEMPT_LOGGED,
    ATTEMPT_BEST, /* logged, and a closest miss that may be worth keeping */
} AttemptKind;

typedef AttemptResult Attempt(void *context, Bytes input, AttemptKind kind);

typedef struct Solver Solver;

Solver *solver_create(Arena *arena, const Settings *settings, size_t largest_input,
                      Attempt *attempt, void *context);

/* A thorough effort also tells the entry which bytes decide its last comparison. */
void solve(Solver *solver, Entry *entry, SolveEffort effort, Rng *rng);

/* The last attempt killed the worker: leave that comparison alone for a long while. */
void solver_note_death(Solver *solver);
