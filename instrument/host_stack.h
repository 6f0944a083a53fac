/* Names the host functions that are on the stack, in a few nanoseconds.
 *
 * It follows frame pointers, which lpcfuzz-cc keeps. Code that was built without them leaves any
 * number in their place, so each is checked to lie in the stack before it is followed. */
#pragma once

#include "instrument/map.h"
#include "instrument/mix.h"

typedef struct Frame {
    const struct Frame *caller;
    uintptr_t return_address;
} Frame;

/* The kernel maps nothing else this near the top of the main thread's stack. */
enum { LARGEST_STACK = 64 << 20 };

/* A multiplication for each frame would cost more than the walk. No two of the first 64 frames are
 * rotated alike, since this is odd. */
enum { PLACE_SHIFT = 11 };

#define THIS_FRAME ((const Frame *)__builtin_frame_address(0))

/* Adds to `hash` the places that up to `most` calls return to, from `frame` outwards, as long as
 * their callers' frames lie below `top`. Another thread's stack, or a coroutine's, adds nothing. */
static inline uint64_t host_stack_hash(uint64_t hash, const Frame *frame, uintptr_t top,
                                       unsigned most) {
    if (top - (uintptr_t)frame > LARGEST_STACK) return hash;
    uint64_t places = 0;
    for (; most && frame->caller > frame && (uintptr_t)frame->caller < top &&
           (uintptr_t)frame->caller % sizeof(void *) == 0;
         most--, frame = frame->caller)
        /* Measured from the map, an address in the executable is the same in every process. */
        places =
            rotate_left(places, PLACE_SHIFT) + frame->return_address - (uintptr_t)&coverage_map;
    return mix(hash, places);
}
