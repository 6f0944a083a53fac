/* Turns the addresses of a sample into the names of functions.
 *
 * Code that is not instrumented is named by the function through which the target entered it. So
 * all the time under malloc or luaL_newstate goes to that name, whatever it calls in turn. */
#pragma once

#include "fuzzer/base/table.h"
#include "fuzzer/tools/check/sampler.h"

typedef struct {
    const char *name; /* MODULE+0xOFFSET if it has no symbol */
    /* NULL for instrumented code. Otherwise a library's file name, "lpcfuzz", "sanitizer" or
     * "not instrumented". */
    const char *origin;
} SampledFunction;

typedef ARRAY(SampledFunction) CallChain; /* outermost first */

/* All zeros but for the arena is a new one. */
typedef struct {
    Arena *arena;
    Table is_instrumented; /* by a function's address */
    Table places;          /* a CallChain for each address: its function and those inlined there */
    bool lacks_names;      /* an instrumented function had no symbol */
} SampleNamer;

/* Request every sample, call symbolizer_run, and then name them. */
void sample_names_request(SampleNamer *namer, const Sample *sample);

/* It starts at the outermost instrumented function, which is usually the harness or main. */
CallChain sample_names(SampleNamer *namer, const Sample *sample);
