/* Turns the logged comparisons of a run into features. */
#pragma once

#include "fuzzer/engine/corpus/feature_set.h"

/* Which comparisons may set a closest miss. A mutant may only beat a known one: most mutants are
 * not logged, so the first sight of a comparison is left to the entries themselves. */
typedef enum { MISSES_NONE, MISSES_KNOWN, MISSES_ALL } MissScope;

void comparisons_judge(Ledger *ledger, Bytes input, MissScope scope);
