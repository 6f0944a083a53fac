/* Finds the code that the target calls but that gives no coverage, as when gcc built a library.
 * The run times of languages and sanitizers do not count. A doubtful case is left out. */
#pragma once

#include "fuzzer/base/arena.h"

#define UNINSTRUMENTED_ADVICE                                                                      \
    "Every seed is kept, since it may differ only there. To fuzz that code, build it with "        \
    "CC=lpcfuzz-cc"

/* A sentence for each shared library, and one for all that is linked statically. */
typedef ARRAY(const char *) Uninstrumented;

/* Looks at this process, so it does not see what a worker will load with dlopen. */
Uninstrumented uninstrumented_find(Arena *arena);
