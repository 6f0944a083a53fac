/* What -flpc-heap puts in place of the C library's allocator; lpcfuzz/heap/redirect.h has the
 * names.
 *
 * A block that the C library made by itself, as in realpath, stays the C library's. Each hook has
 * the heap's code inlined, so that a fault point's context and a block's stack start at its caller.
 */
#include <errno.h>
#include <malloc.h>
#include <string.h>

#define LPC_FUZZ
#include "lpcfuzz/heap.h"

#define HOOK(type, name, parameters)                                                               \
    type name parameters;                                                                          \
    __attribute__((noinline, LPC_HEAP_UNCHECKED_)) type name parameters

/* The whole region counts, so that the heap itself reports a block from before the last restore. */
LPC_HEAP_INLINE_ int is_foreign(const void *block) {
    return block && (!lpc_heap_.base || lpc_heap_offset_(block) >= LPC_HEAP_REGION_SIZE_);
}

LPC_HEAP_INLINE_ void *allocate(size_t size) {
    void *block = lpc_heap_fails_(size) ? NULL : lpc_heap_new_(size);
    if (!block) errno = ENOMEM;
    return block;
}

LPC_HEAP_INLINE_ void *resize(void *block, size_t size) {
    if (!block) return allocate(size);
    if (is_foreign(block)) return realloc(block, size);
    void *moved = lpc_heap_fails_(size) ? NULL : lpc_heap_resize_(block, size);
    if (!moved && size) errno = ENOMEM;
    return moved;
}

/* From a new chunk, even if a freed one would fit. */
LPC_HEAP_INLINE_ void *allocate_at_end(size_t size) {
    lpc_heap_header_ **reusable = &lpc_heap_.freed.reusable[lpc_heap_class_(size)];
    lpc_heap_header_ *first = *reusable;
    *reusable = NULL;
    void *block = lpc_heap_allocate_(size, lpc_heap_log_stack_());
    *reusable = first;
    return block;
}

/* Chunks leave no gaps, so small blocks that nobody owns fill the space up to an aligned address.
 * Each takes an odd number of grains, so a row of them passes every remainder. */
LPC_HEAP_INLINE_ void *allocate_aligned(size_t alignment, size_t size) {
    if (alignment <= LPC_HEAP_GRAIN_) return allocate(size);
    if (!lpc_heap_.base) lpc_heap_open_();
    errno = ENOMEM;
    if (lpc_heap_fails_(size) || !lpc_heap_allows_(size, 0) || alignment > LPC_HEAP_LIMIT)
        return NULL;
    const lpc_heap_header_ *freed = lpc_heap_.freed.reusable[lpc_heap_class_(size)];
    if (freed && (uintptr_t)(freed + 1) % alignment == 0) return lpc_heap_new_(size);

    size_t filler = LPC_HEAP_GRAIN_;
    if (lpc_heap_chunk_size_(filler) / LPC_HEAP_GRAIN_ % 2 == 0) filler += LPC_HEAP_GRAIN_;
    size_t start = lpc_heap_block_start_(lpc_heap_room_(lpc_heap_class_(size)));
    while ((uintptr_t)(lpc_heap_.base + lpc_heap_.used + start) % alignment) {
        if (!allocate_at_end(filler)) return NULL;
        lpc_heap_.held -= filler;
    }
    return allocate_at_end(size);
}

LPC_HEAP_INLINE_ int is_alignment(size_t alignment) {
    return __builtin_popcountl(alignment) == 1;
}

/* A product that overflows becomes a size that the heap refuses. */
LPC_HEAP_INLINE_ size_t product(size_t count, size_t item_size) {
    size_t size;
    return __builtin_mul_overflow(count, item_size, &size) ? SIZE_MAX : size;
}

LPC_HEAP_INLINE_ char *duplicate(const char *text, size_t length) {
    char *copy = allocate(length + 1);
    if (!copy) return NULL;
    copy[length] = '\0';
    return memcpy(copy, text, length);
}

HOOK(void *, lpc_heap_malloc_hook, (size_t size)) {
    return allocate(size);
}

HOOK(void *, lpc_heap_calloc_hook, (size_t count, size_t item_size)) {
    size_t size = product(count, item_size);
    void *block = allocate(size);
    return block ? memset(block, 0, size) : NULL;
}

HOOK(void *, lpc_heap_resize_hook, (void *block, size_t size)) {
    return resize(block, size);
}

HOOK(void *, lpc_heap_reallocarray_hook, (void *block, size_t count, size_t item_size)) {
    return resize(block, product(count, item_size));
}

HOOK(void *, lpc_heap_aligned_alloc_hook, (size_t alignment, size_t size)) {
    if (is_alignment(alignment)) return allocate_aligned(alignment, size);
    errno = EINVAL;
    return NULL;
}

HOOK(int, lpc_heap_posix_memalign_hook, (void **result, size_t alignment, size_t size)) {
    if (!is_alignment(alignment) || alignment < sizeof *result) return EINVAL;
    void *block = allocate_aligned(alignment, size);
    if (block) *result = block;
    return block ? 0 : ENOMEM;
}

HOOK(void, lpc_heap_free_hook, (void *block)) {
    if (is_foreign(block))
        free(block);
    else
        lpc_heap_resize_(block, 0);
}

HOOK(char *, lpc_heap_strdup_hook, (const char *text)) {
    return duplicate(text, strlen(text));
}

HOOK(char *, lpc_heap_strndup_hook, (const char *text, size_t most)) {
    return duplicate(text, strnlen(text, most));
}

HOOK(size_t, lpc_heap_usable_size_hook, (void *block)) {
    return is_foreign(block) ? malloc_usable_size(block) : lpc_heap_block_size(block);
}
