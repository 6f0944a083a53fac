/* The address range that chunks are cut from, and what the sanitizers are told about it. */
#ifndef LPCFUZZ_HEAP_REGION_H
#define LPCFUZZ_HEAP_REGION_H

#include "report.h"
#include "shadow.h"

/* On x86-64 this is free and is application memory to both AddressSanitizer and MemorySanitizer.
 * It is only a hint: where it is taken, the heap works but its addresses do not repeat. */
#define LPC_HEAP_ADDRESS_ ((void *)0x548000000000)

/* It is well above the cap, which counts neither headers nor freed blocks. */
#define LPC_HEAP_REGION_SIZE_ (16 * LPC_HEAP_LIMIT)

/* So much is poisoned past the last block, at least. */
enum { LPC_HEAP_MARGIN_ = 128 << 10 };

/* LeakSanitizer looks for pointers to malloc's blocks in the prepared part, and no further. */
LPC_HEAP_FUNCTION_(void, lpc_heap_prepare_, (size_t size)) {
    if (lpc_lsan_add_root_) {
        if (lpc_heap_.prepared) lpc_lsan_remove_root_(lpc_heap_.base, lpc_heap_.prepared);
        lpc_lsan_add_root_(lpc_heap_.base, size);
    }
    lpc_heap_.prepared = size;
    size_t end = size + LPC_HEAP_MARGIN_;
    if (!lpc_heap_.shadow || end <= lpc_heap_.poisoned) return;
    lpc_heap_poison_(lpc_heap_.base + lpc_heap_.poisoned, end - lpc_heap_.poisoned,
                     LPC_HEAP_SHADOW_RED_ZONE_);
    lpc_heap_.poisoned = end;
}

LPC_HEAP_FUNCTION_(void, lpc_heap_open_, (void)) {
    lpc_heap_.base = (char *)lpc_heap_reserve_(LPC_HEAP_ADDRESS_, LPC_HEAP_REGION_SIZE_);
    lpc_heap_.cap = LPC_HEAP_LIMIT;
    if (!lpc_asan_shadow_mapping_) return;
    size_t scale, offset;
    lpc_asan_shadow_mapping_(&scale, &offset);
    if (scale != 3) lpc_heap_die_("AddressSanitizer's shadow does not have the usual scale");
    lpc_heap_.shadow = (char *)((uintptr_t)lpc_heap_.base / 8 + offset);
    lpc_heap_open_stacks_();
    lpc_asan_after_report_(lpc_heap_after_report_);
}

/* Gives the header of a new chunk, which is all red zone, or NULL if the region is full. */
LPC_HEAP_INLINE_ lpc_heap_header_ *lpc_heap_cut_chunk_(unsigned size_class) {
    size_t room = lpc_heap_room_(size_class), size = lpc_heap_chunk_size_(room);
    size_t end = lpc_heap_.used + size;
    if (end > lpc_heap_.prepared) {
        if (end > LPC_HEAP_REGION_SIZE_ - 2 * LPC_HEAP_MARGIN_) return NULL;
        lpc_heap_prepare_(end + LPC_HEAP_MARGIN_);
    }
    char *chunk = lpc_heap_.base + lpc_heap_.used;
    lpc_heap_.used = end;
    if (lpc_heap_.shadow) {
        lpc_heap_poison_(chunk, size + LPC_HEAP_LEAST_RED_ZONE_, LPC_HEAP_SHADOW_RED_ZONE_);
        ((lpc_heap_history_ *)(uintptr_t)chunk)->size_class = size_class;
    }
    return lpc_heap_header_of_(chunk + lpc_heap_block_start_(room));
}

/* Takes back the chunks from offset `kept` on. A later use of one is a use after free. */
LPC_HEAP_INLINE_ void lpc_heap_truncate_(size_t kept) {
    char *start = lpc_heap_.base + kept;
    size_t size = lpc_heap_.used - kept;
    if (lpc_msan_poison_) lpc_msan_poison_(start, size);
    /* The last chunk that stays needs the rest of its red zone. */
    if (lpc_heap_.shadow && size)
        lpc_heap_poison_(start + LPC_HEAP_LEAST_RED_ZONE_, size, LPC_HEAP_SHADOW_FREED_);
    lpc_heap_.used = kept;
    if (lpc_heap_.prepared > kept + 8 * LPC_HEAP_MARGIN_)
        lpc_heap_prepare_(kept + LPC_HEAP_MARGIN_);
}

#endif
