/* An interpreter's whole heap: capped, and put back as it was after each input.
 *
 * Give the interpreter heap_resize as its allocator, set it up once, and call heap_save. After that
 * heap_restore undoes any run, even one that was left by longjmp, at a small part of the cost of a
 * new interpreter. State that the interpreter keeps outside its heap is not restored.
 *
 * Restore at the end of a run, not at the start of the next: a run that keeps memory sets off a
 * search for leaks. */
#pragma once

#include <stddef.h>

/* As realloc; a size of 0 frees. NULL past the cap. */
void *heap_resize(void *block, size_t size);

/* The size that was asked for. */
size_t heap_block_size(const void *block);

/* Tells a live block from the others, as its address does, but is the same whenever a run is
 * repeated. 0 for an address outside the heap. */
size_t heap_block_id(const void *block);

/* Call once. From then on a run may hold `allowance` bytes more than the heap holds now. */
void heap_save(size_t allowance);

void heap_restore(void);

/* The cap until heap_save, and the largest allowance. */
#define HEAP_LIMIT ((size_t)256 << 20)

/* AddressSanitizer needs each block to be its own; otherwise one region is faster, and its
 * addresses repeat. */
#define HEAP_IS_SANITIZED __has_feature(address_sanitizer)

/* The allocator's branches are not the interpreter's. */
#define HEAP_UNTRACED __attribute__((noinline, no_sanitize("coverage")))
