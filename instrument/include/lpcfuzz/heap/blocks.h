/* Allocates and frees blocks. A freed block waits in a quarantine, so that a stale pointer finds
 * it still poisoned, and then on its size class's list. Without AddressSanitizer the quarantine
 * holds nothing. */
#ifndef LPCFUZZ_HEAP_BLOCKS_H
#define LPCFUZZ_HEAP_BLOCKS_H

#include <lpcfuzz.h>

#include "region.h"

/* As AddressSanitizer's malloc does, so that an uninitialized pointer crashes, and does so again.
 */
enum { LPC_HEAP_JUNK_ = 0xbe, LPC_HEAP_MOST_JUNK_ = 4096 };

LPC_HEAP_INLINE_ int lpc_heap_fails_(size_t size) {
    return size && lpc_heap_.copy && LPC_FAULT("alloc");
}

/* Whether the cap allows a block of `size` in place of one of `old_size`. */
LPC_HEAP_INLINE_ int lpc_heap_allows_(size_t size, size_t old_size) {
    return size <= LPC_HEAP_LIMIT && lpc_heap_.held - old_size + size <= lpc_heap_.cap;
}

LPC_HEAP_INLINE_ lpc_heap_header_ *lpc_heap_take_chunk_(unsigned size_class) {
    lpc_heap_header_ *header = lpc_heap_.freed.reusable[size_class];
    if (!header) return lpc_heap_cut_chunk_(size_class);
    lpc_heap_.freed.reusable[size_class] = header->next;
    if (lpc_heap_.shadow) lpc_heap_poison_(header + 1, header->size, LPC_HEAP_SHADOW_RED_ZONE_);
    return header;
}

LPC_HEAP_INLINE_ char *lpc_heap_allocate_(size_t size, uint32_t stack) {
    lpc_heap_header_ *header = lpc_heap_take_chunk_(lpc_heap_class_(size));
    if (!header) return NULL;
    char *block = (char *)(header + 1);
    header->size = (uint32_t)size;
    header->tag = lpc_heap_tag_(header, LPC_HEAP_LIVE_);
    lpc_heap_.held += size;
    if (lpc_heap_.shadow) {
        lpc_heap_history_of_(header)->allocated_by = stack;
        lpc_heap_unpoison_(block, size);
        size_t most = LPC_HEAP_MOST_JUNK_;
        lpc_heap_fill_(block, LPC_HEAP_JUNK_, size < most ? size : most);
    }
    if (lpc_msan_allocated_) lpc_msan_allocated_(block, size);
    return block;
}

LPC_HEAP_INLINE_ void lpc_heap_quarantine_(lpc_heap_header_ *header) {
    lpc_heap_freed_ *freed = &lpc_heap_.freed;
    header->next = NULL;
    *(freed->oldest ? &freed->newest->next : &freed->oldest) = header;
    freed->newest = header;
    freed->quarantined += lpc_heap_room_(lpc_heap_class_(header->size));
    while (freed->oldest && freed->quarantined > lpc_heap_.quarantine_limit) {
        lpc_heap_header_ *oldest = freed->oldest;
        unsigned size_class = lpc_heap_class_(oldest->size);
        freed->oldest = oldest->next;
        freed->quarantined -= lpc_heap_room_(size_class);
        oldest->next = freed->reusable[size_class];
        freed->reusable[size_class] = oldest;
    }
}

LPC_HEAP_INLINE_ void lpc_heap_release_(lpc_heap_header_ *header, uint32_t stack) {
    header->tag = lpc_heap_tag_(header, LPC_HEAP_FREED_);
    lpc_heap_.held -= header->size;
    if (lpc_heap_.shadow) {
        lpc_heap_history_of_(header)->freed_by = stack;
        lpc_heap_poison_(header + 1, header->size, LPC_HEAP_SHADOW_FREED_);
    }
    if (lpc_msan_poison_) lpc_msan_poison_(header + 1, header->size);
    if (lpc_heap_offset_(header) < lpc_heap_.saved_used) {
        header->next = lpc_heap_.freed.saved;
        lpc_heap_.freed.saved = header;
    } else {
        lpc_heap_quarantine_(header);
    }
}

LPC_HEAP_INLINE_ void *lpc_heap_new_(size_t size) {
    if (!lpc_heap_.base) lpc_heap_open_();
    return lpc_heap_allows_(size, 0) ? lpc_heap_allocate_(size, lpc_heap_log_stack_()) : NULL;
}

/* Under a sanitizer a block always moves, so that a pointer to its old place is caught. */
LPC_HEAP_INLINE_ int lpc_heap_may_stay_(size_t size, size_t old_size) {
    return !lpc_heap_.shadow && !lpc_msan_poison_ &&
           lpc_heap_class_(size) == lpc_heap_class_(old_size);
}

LPC_HEAP_INLINE_ void *lpc_heap_resize_(void *block, size_t size) {
    if (!block) return size ? lpc_heap_new_(size) : NULL;
    if (!lpc_heap_is_block_(block, LPC_HEAP_LIVE_)) lpc_heap_report_bad_free_(block);
    lpc_heap_header_ *header = lpc_heap_header_of_(block);
    size_t old_size = header->size;
    if (!lpc_heap_allows_(size, old_size)) return NULL;
    if (size && lpc_heap_may_stay_(size, old_size)) {
        lpc_heap_.held += size - old_size;
        header->size = (uint32_t)size;
        return block;
    }
    uint32_t stack = lpc_heap_log_stack_();
    char *moved = NULL;
    if (size) {
        if (!(moved = lpc_heap_allocate_(size, stack))) return NULL;
        lpc_heap_copy_(moved, (const char *)block, size < old_size ? size : old_size);
    }
    lpc_heap_release_(header, stack);
    return moved;
}

#endif
