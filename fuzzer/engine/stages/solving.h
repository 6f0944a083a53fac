/* Decides when an entry's comparisons are solved, and runs the solver's inputs. */
#pragma once

#include "fuzzer/engine/stages/search.h"

/* For the entry whose turn it is. */
void solve_if_due(Search *search, Entry *entry);

/* Its context is the Search. */
Attempt solving_attempt;
