/* How a block lies in the region. A chunk is a block with all that surrounds it:
 *
 *     without AddressSanitizer    header | room
 *     with it                     history, padding, header | room | padding
 *
 * The room is the block's size, rounded up to a size class. With AddressSanitizer, everything but
 * the block is a red zone, and the next chunk's history and header complete the one on the right.
 */
#ifndef LPCFUZZ_HEAP_LAYOUT_H
#define LPCFUZZ_HEAP_LAYOUT_H

#include "state.h"

typedef struct {
    uint32_t size_class;
    uint32_t allocated_by, freed_by; /* see stacks.h */
} lpc_heap_history_;

enum { LPC_HEAP_LEAST_RED_ZONE_ = 32, LPC_HEAP_LIVE_ = 0x4c697665, LPC_HEAP_FREED_ = 0x46726565 };

/* Classes 1 to 32 are 16 bytes apart. Above 512 bytes there are four to each doubling. */
LPC_HEAP_INLINE_ unsigned lpc_heap_class_(size_t size) {
    if (size <= 512) return (unsigned)(size + !size + LPC_HEAP_GRAIN_ - 1) / LPC_HEAP_GRAIN_;
    unsigned top_bit = 63 - (unsigned)__builtin_clzl(size - 1);
    return 33 + (top_bit - 9) * 4 + (unsigned)((size - 1) >> (top_bit - 2) & 3);
}

LPC_HEAP_INLINE_ size_t lpc_heap_room_(unsigned size_class) {
    if (size_class <= 32) return size_class * LPC_HEAP_GRAIN_;
    return (size_t)(5 + (size_class - 33) % 4) << (7 + (size_class - 33) / 4);
}

/* At least what AddressSanitizer's malloc gives to a block that fills the room. */
LPC_HEAP_INLINE_ size_t lpc_heap_red_zone_(size_t room) {
    if (room <= 448) return room <= 96 ? LPC_HEAP_LEAST_RED_ZONE_ : 64;
    return room < 4096 ? 128 : room < 16384 ? 256 : room < 32768 ? 512 : room < 65536 ? 1024 : 2048;
}

LPC_HEAP_INLINE_ size_t lpc_heap_block_start_(size_t room) {
    return lpc_heap_.shadow ? lpc_heap_red_zone_(room) : sizeof(lpc_heap_header_);
}

LPC_HEAP_INLINE_ size_t lpc_heap_chunk_size_(size_t room) {
    return room + (lpc_heap_.shadow ? 2 * lpc_heap_red_zone_(room) - LPC_HEAP_LEAST_RED_ZONE_
                                    : sizeof(lpc_heap_header_));
}

LPC_HEAP_INLINE_ lpc_heap_header_ *lpc_heap_header_of_(const void *block) {
    return (lpc_heap_header_ *)(uintptr_t)block - 1;
}

LPC_HEAP_INLINE_ lpc_heap_history_ *lpc_heap_history_of_(const lpc_heap_header_ *header) {
    size_t room = lpc_heap_room_(lpc_heap_class_(header->size));
    return (lpc_heap_history_ *)((uintptr_t)(header + 1) - lpc_heap_red_zone_(room));
}

/* The address is part of the tag, so that a block's data is unlikely to pass for a header. */
LPC_HEAP_INLINE_ uint32_t lpc_heap_tag_(const lpc_heap_header_ *header, uint32_t live_or_freed) {
    return (uint32_t)(uintptr_t)header ^ live_or_freed;
}

LPC_HEAP_INLINE_ int lpc_heap_is_block_(const void *block, uint32_t live_or_freed) {
    const lpc_heap_header_ *header = lpc_heap_header_of_(block);
    return lpc_heap_holds_(header) && (uintptr_t)block % LPC_HEAP_GRAIN_ == 0 &&
           header->tag == lpc_heap_tag_(header, live_or_freed);
}

#endif
