/* The words in the target's read-only data. A keyword that is looked up by its hash is never
 * compared with anything, but it is there. */
#pragma once

#include "fuzzer/engine/mutate/vocabulary.h"

/* Copies them, since a later process may not have loaded the same modules. */
void target_strings_collect(Vocabulary *vocabulary, Arena *arena, const CoverageMap *map);
