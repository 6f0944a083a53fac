/* lpcfuzz/heap.h: an interpreter's whole heap, capped, and put back as it was after each input.
 *
 * Make these functions the interpreter's allocator, start it once, and call lpc_heap_save. After
 * that lpc_heap_restore undoes any run, even one that was left by longjmp, at a small part of the
 * cost of a new interpreter. AddressSanitizer and MemorySanitizer check the blocks as they check
 * malloc's. Addresses are the same whenever a run is repeated.
 *
 * With lpcfuzz-cc -flpc-heap, a file's malloc is this heap's, and its global variables are saved
 * and restored too. Other state outside the heap is not. Only one thread at a time may call these
 * functions, and a block that is never freed is not reported as a leak.
 *
 * There is nothing to link. It needs 64-bit Linux, gcc or clang, and C99 or C++11, and works under
 * any fuzzer or none. All translation units share one heap. Names that end in _ are private. */
#ifndef LPCFUZZ_HEAP_H
#define LPCFUZZ_HEAP_H

#include <lpcfuzz.h>

/* The cap until lpc_heap_save, and the largest allowance and block. The cap counts the bytes that
 * were asked for, so it is reached at the same point with and without a sanitizer. */
#define LPC_HEAP_LIMIT ((size_t)256 << 20)

#include "heap/blocks.h"
#include "heap/snapshot.h"

/* As realloc, but a size of 0 frees the block and gives NULL. Past the cap it gives NULL and leaves
 * the block as it was. After lpc_heap_save, each request for one byte or more is also a fault point
 * named "alloc". A block that is not live is reported as a double or invalid free, which aborts. */
LPC_HEAP_FUNCTION_(void *, lpc_heap_resize, (void *block, size_t size)) {
    return lpc_heap_fails_(size) ? NULL : lpc_heap_resize_(block, size);
}

/* The same with no fault point: for a fixed guest, for an interpreter that never checks for NULL,
 * or for one that has an LPC_FAULT in a better place. */
LPC_HEAP_FUNCTION_(void *, lpc_heap_resize_no_fault, (void *block, size_t size)) {
    return lpc_heap_resize_(block, size);
}

/* As in the C library, with the cap and the fault point. A size of 0 gives an empty block. */
LPC_HEAP_FUNCTION_(void *, lpc_heap_malloc, (size_t size)) {
    return lpc_heap_fails_(size) ? NULL : lpc_heap_new_(size);
}

LPC_HEAP_FUNCTION_(void *, lpc_heap_calloc, (size_t count, size_t item_size)) {
    size_t size;
    if (__builtin_mul_overflow(count, item_size, &size) || lpc_heap_fails_(size)) return NULL;
    void *block = lpc_heap_new_(size);
    return block ? __builtin_memset(block, 0, size) : NULL;
}

LPC_HEAP_FUNCTION_(void, lpc_heap_free, (void *block)) {
    lpc_heap_resize_(block, 0);
}

/* The size that was asked for, or 0 for NULL. */
LPC_HEAP_FUNCTION_(size_t, lpc_heap_block_size, (const void *block)) {
    return block ? lpc_heap_header_of_(block)->size : 0;
}

/* Tells a live block from the others, as its address does, but is small, and repeats even if the
 * heap could not have its usual address. 0 for an address outside the heap. */
LPC_HEAP_FUNCTION_(size_t, lpc_heap_block_id, (const void *block)) {
    return lpc_heap_holds_(block) ? lpc_heap_offset_(block) / LPC_HEAP_GRAIN_ : 0;
}

/* Call once. From then on a run may hold `allowance` bytes more than the heap holds now. */
LPC_HEAP_FUNCTION_(void, lpc_heap_save, (size_t allowance)) {
    lpc_heap_save_(allowance < LPC_HEAP_LIMIT ? allowance : LPC_HEAP_LIMIT);
}

/* Call at the end of each run. The saved blocks are back with their contents, and all others are
 * gone. Returns how many bytes it copied: all of a small heap, and of a large one the pages that
 * recent runs wrote to, and the variables that -flpc-heap has gathered. */
LPC_HEAP_FUNCTION_(size_t, lpc_heap_restore, (void)) {
    return lpc_heap_restore_();
}

#endif
