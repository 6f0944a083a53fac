/* Which source files this program was built from. A rebuild keeps most of them, whatever its flags
 * and its path, and so they tell it from another program. */
#pragma once

#include "fuzzer/base/arena.h"

typedef ARRAY(const char *) SourceNames;

/* Sorted, without folders, and without the engine's and the compiler's own. There are none if the
 * program is stripped. */
SourceNames source_names_of_program(Arena *arena);

/* How many names are in both. */
size_t source_names_shared(const SourceNames *a, const SourceNames *b);
