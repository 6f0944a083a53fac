/* A queue of messages in shared memory, from one process to one other, with no lock.
 *
 * Either end may die at any moment. Messages carry a checksum, because the writer may share its
 * address space with a target that writes anywhere. */
#pragma once

#include "fuzzer/base/arena.h"

typedef struct Ring Ring;

Ring *ring_create(Arena *arena, size_t largest_message);

/* False if there is no room now. */
bool ring_put(Ring *ring, uint32_t kind, Bytes body);

typedef enum { RING_EMPTY, RING_TAKEN, RING_DAMAGED } RingResult;

RingResult ring_take(Ring *ring, uint32_t *kind, Input *body);

bool ring_is_empty(const Ring *ring);
