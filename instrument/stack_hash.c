/* The hash behind ijon_hashstack. Only instrumented frames count, because the engine calls the
 * target by several paths. */
#include <unwind.h>

#include "instrument/mix.h"
#include "instrument/modules.h"
#include "lpcfuzz/ijon.h"

enum { MOST_FRAMES = 64, CACHED_FUNCTIONS = 1024 };

typedef struct {
    uint64_t hash;
    unsigned frames;
} Walk;

/* Asking the modules scans every edge. An answer is one word, so racing threads cannot tear it. */
static bool is_instrumented(uintptr_t function) {
    static uintptr_t answers[CACHED_FUNCTIONS];
    uintptr_t *cached = &answers[mix(function, 0) % CACHED_FUNCTIONS], answer = *cached;
    if (answer >> 1 != function) *cached = answer = function << 1 | modules_have_function(function);
    return answer & 1;
}

static _Unwind_Reason_Code hash_frame(struct _Unwind_Context *frame, void *argument) {
    Walk *walk = argument;
    if (is_instrumented(_Unwind_GetRegionStart(frame)))
        walk->hash = mix(walk->hash, modules_locate(_Unwind_GetIP(frame)));
    return ++walk->frames < MOST_FRAMES ? _URC_NO_REASON : _URC_END_OF_STACK;
}

uint64_t lpc_stack_hash(void) {
    Walk walk = {0};
    _Unwind_Backtrace(hash_frame, &walk);
    return walk.hash;
}
