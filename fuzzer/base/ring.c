#include "fuzzer/base/ring.h"

#include <stdatomic.h>
#include <xxhash.h>

#include "fuzzer/base/limits.h"

typedef struct {
    uint32_t kind, size;
    uint64_t checksum;
} Header;

struct Ring {
    _Atomic uint64_t written, taken; /* totals, in bytes */
    size_t capacity, capacity_check;
    uint8_t data[];
};

Ring *ring_create(Arena *arena, size_t largest_message) {
    size_t capacity = 2 * largest_message + MEBIBYTE;
    Ring *ring = arena_alloc(arena, sizeof *ring + capacity);
    ring->capacity = capacity;
    ring->capacity_check = ~capacity;
    return ring;
}

static void copy_in(Ring *ring, uint64_t position, const void *from, size_t size) {
    size_t at = position % ring->capacity, first = MIN(size, ring->capacity - at);
    bytes_move(ring->data + at, from, first);
    bytes_move(ring->data, (const uint8_t *)from + first, size - first);
}

static void copy_out(const Ring *ring, uint64_t position, void *to, size_t size) {
    size_t at = position % ring->capacity, first = MIN(size, ring->capacity - at);
    bytes_move(to, ring->data + at, first);
    bytes_move((uint8_t *)to + first, ring->data, size - first);
}

static bool is_sound(const Ring *ring) {
    return ring->capacity == ~ring->capacity_check && ring->written - ring->taken <= ring->capacity;
}

bool ring_put(Ring *ring, uint32_t kind, Bytes body) {
    uint64_t end = ring->written + sizeof(Header) + body.size;
    if (!is_sound(ring) || end - ring->taken > ring->capacity) return false;
    Header header = {kind, body.size, XXH3_64bits_withSeed(body.data, body.size, kind)};
    copy_in(ring, ring->written, &header, sizeof header);
    copy_in(ring, ring->written + sizeof header, body.data, body.size);
    ring->written = end;
    return true;
}

RingResult ring_take(Ring *ring, uint32_t *kind, Input *body) {
    if (!is_sound(ring)) return RING_DAMAGED;
    if (ring_is_empty(ring)) return RING_EMPTY;
    Header header;
    copy_out(ring, ring->taken, &header, sizeof header);
    if (header.size > MIN(body->capacity, ring->capacity)) return RING_DAMAGED;
    copy_out(ring, ring->taken + sizeof header, body->data, header.size);
    if (header.checksum != XXH3_64bits_withSeed(body->data, header.size, header.kind))
        return RING_DAMAGED;
    *kind = header.kind;
    body->size = header.size;
    ring->taken += sizeof header + header.size;
    return RING_TAKEN;
}

bool ring_is_empty(const Ring *ring) {
    return ring->written == ring->taken;
}
