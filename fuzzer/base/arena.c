#include "fuzzer/base/arena.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "fuzzer/base/limits.h"
#include "fuzzer/base/rng.h"

/* Every block is a power of two in size, so a freed one fits the next request of its class. */
enum { SMALLEST_CLASS = 4, CLASSES = 64, CACHE_LINE = 64, RETURNED_SIZE = 1 << 20, PAGE = 4096 };

static const size_t arena_size = 4 * LIMIT_CORPUS_BYTES;

struct Arena {
    size_t end;
    void *free_blocks[CLASSES];
};

Arena *arena_create(Error *error) {
    Arena *arena = mmap(NULL, arena_size, PROT_READ | PROT_WRITE,
                        MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (arena == MAP_FAILED) {
        fail(error, "cannot reserve memory: %m. Is there a ulimit -v?");
        return NULL;
    }
    madvise(arena, arena_size, MADV_DONTDUMP);
    arena->end = sizeof *arena;
    return arena;
}

void arena_destroy(Arena *arena) {
    munmap(arena, arena_size);
}

void arena_hide_from_children(Arena *arena, bool hidden) {
    madvise(arena, arena_size, hidden ? MADV_DONTFORK : MADV_DOFORK);
}

static unsigned class_of(size_t size) {
    return size <= 1U << SMALLEST_CLASS ? SMALLEST_CLASS : bit_length(size - 1);
}

void *arena_alloc(Arena *arena, size_t size) {
    unsigned class = class_of(size);
    size_t block_size = (size_t)1 << class;
    void **block = arena->free_blocks[class];
    if (block) {
        arena->free_blocks[class] = *block;
        return memset(block, 0, size);
    }
    size_t start = roundup(arena->end, block_size >= PAGE ? PAGE : MIN(block_size, CACHE_LINE));
    if (block_size > arena_size - start) abort();
    arena->end = start + block_size;
    return (char *)arena + start;
}

void arena_free(Arena *arena, void *block, size_t size) {
    if (!block) return;
    unsigned class = class_of(size);
    if (size >= RETURNED_SIZE) madvise(block, (size_t)1 << class, MADV_REMOVE);
    *(void **)block = arena->free_blocks[class];
    arena->free_blocks[class] = block;
}

void *arena_copy(Arena *arena, const void *data, size_t size) {
    void *copy = arena_alloc(arena, size);
    if (size) bytes_move(copy, data, size);
    return copy;
}

char *arena_strdup(Arena *arena, const char *text) {
    return arena_copy(arena, text, strlen(text) + 1);
}

void *arena_grow(Arena *arena, void *items, size_t *capacity, size_t item_size) {
    size_t old_size = *capacity * item_size;
    *capacity = MAX(2 * *capacity, 16);
    void *grown = arena_alloc(arena, *capacity * item_size);
    if (old_size) bytes_move(grown, items, old_size);
    arena_free(arena, items, old_size);
    return grown;
}
