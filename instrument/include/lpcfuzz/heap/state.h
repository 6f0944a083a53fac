/* All that the heap remembers outside its blocks. It is one weak variable, since an allocator's
 * hooks have no argument for it and the header may be in several translation units. */
#ifndef LPCFUZZ_HEAP_STATE_H
#define LPCFUZZ_HEAP_STATE_H

#include <stddef.h>
#include <stdint.h>

#include "attributes.h"

enum { LPC_HEAP_GRAIN_ = 16, LPC_HEAP_CLASSES_ = 112 };

/* It stands right before its block. */
typedef struct lpc_heap_header_ {
    uint32_t size;
    uint32_t tag;                  /* whether the block is live or freed; see layout.h */
    struct lpc_heap_header_ *next; /* in the list that a freed block is on */
} lpc_heap_header_;

/* The freed blocks. Each run starts with none. */
typedef struct {
    lpc_heap_header_ *saved; /* these are not used again before the restore revives them */
    lpc_heap_header_ *oldest, *newest; /* the quarantine */
    size_t quarantined;                /* in bytes */
    lpc_heap_header_ *reusable[LPC_HEAP_CLASSES_];
} lpc_heap_freed_;

/* Which pages of a large saved heap may differ from the copy. */
typedef struct {
    size_t size, count; /* the count is 0 if pages are not tracked */
    uint32_t *dirty;    /* their numbers, in rising order */
    size_t dirty_count;
    long process, faults; /* when that list was made */
    unsigned restores;
} lpc_heap_pages_;

/* Global variables, and their saved bytes. */
typedef struct {
    char *start, *copy;
    size_t size;
} lpc_heap_section_;

typedef struct {
    char *base;      /* of the region; NULL before the first use */
    size_t used;     /* blocks are cut from the region in order, up to this offset */
    size_t prepared; /* blocks can be cut up to here without telling the sanitizers */
    size_t poisoned; /* AddressSanitizer's shadow has been written up to here */
    size_t held, cap, quarantine_limit;

    char *shadow; /* of the base; NULL without AddressSanitizer */

    uintptr_t *stacks, main_stack_top;
    uint32_t stack_words[2]; /* how many were logged before the save, and in this run */

    const char *copy; /* NULL before the save */
    size_t saved_used, saved_held;
    lpc_heap_pages_ pages;

    lpc_heap_freed_ freed;

    lpc_heap_section_ data, bss;
} lpc_heap_state_;

LPC_HEAP_EXTERN_ lpc_heap_state_ lpc_heap_;
#ifdef LPC_HEAP_REDIRECTED_
__attribute__((section(".data"))) /* not among the variables that a restore overwrites */
#endif
__attribute__((weak)) lpc_heap_state_ lpc_heap_; /* NOLINT(misc-definitions-in-headers) */

LPC_HEAP_INLINE_ size_t lpc_heap_offset_(const void *address) {
    return (uintptr_t)address - (uintptr_t)lpc_heap_.base;
}

LPC_HEAP_INLINE_ int lpc_heap_holds_(const void *address) {
    return lpc_heap_offset_(address) < lpc_heap_.used;
}

#endif
