/* Makes the comparisons that an input fails come out the other way.
 *
 * The solver only proposes inputs. Whoever runs them judges and keeps them as usual. */
#pragma once

#include "fuzzer/base/arena.h"
#include "fuzzer/base/rng.h"
#include "fuzzer/engine/corpus/entry.h"
#include "fuzzer/engine/policy/settings.h"
#include "fuzzer/engine/solve/attempt.h"

Solver *solver_create(Arena *arena, const Settings *settings, const CoverageMap *map,
                      Attempt *attempt, void *context);

void solve(Solver *solver, const Entry *entry, SolveEffort effort, Rng *rng);

/* Only tries each value of the byte that follows the entry's change. */
void solve_next_byte(Solver *solver, const Entry *entry, Rng *rng);

/* The last attempt killed the worker: leave that comparison alone for a long while. */
void solver_note_death(Solver *solver);
