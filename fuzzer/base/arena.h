/* Memory that forked processes share, at one address, and that outlives any of them.
 *
 * It is invisible to the target's allocator and sanitizer, and is not charged to the target's
 * memory limit. One process at a time may allocate. */
#pragma once

#include <stddef.h>
#include <stdlib.h>

#include "fuzzer/base/bytes.h"
#include "fuzzer/base/error.h"

typedef struct Arena Arena;

/* Reserves address space; pages cost nothing until used. NULL on failure. */
Arena *arena_create(Error *error);
void arena_destroy(Arena *arena);

/* Leaves the arena out of processes that this one forks, or lets them have it again. */
void arena_hide_from_children(Arena *arena, bool hidden);

/* Zeroed. The limits in limits.h keep an arena from running out; if it does, this aborts. */
void *arena_alloc(Arena *arena, size_t size) __attribute__((returns_nonnull));
void arena_free(Arena *arena, void *block, size_t size);
void *arena_copy(Arena *arena, const void *data, size_t size);
char *arena_strdup(Arena *arena, const char *text);

#define ARENA_NEW(arena, type, count) ((type *)arena_alloc(arena, sizeof(type) * (count)))

static inline Input arena_input(Arena *arena, size_t capacity) {
    return (Input){.data = arena_alloc(arena, capacity + COPY_SLACK), .capacity = capacity};
}

static inline Bytes arena_copy_bytes(Arena *arena, Bytes bytes) {
    return (Bytes){arena_copy(arena, bytes.data, bytes.size), bytes.size};
}

/* A growing array. All zeros is an empty one. */
#define ARRAY(type)                                                                                \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count, capacity;                                                                    \
    }

#define ARRAY_PUSH(arena, array, item)                                                             \
    do {                                                                                           \
        if ((array)->count == (array)->capacity)                                                   \
            (array)->items = arena_grow(arena, (array)->items, &(array)->capacity,                 \
                                        sizeof(__typeof__(*(array)->items)));                      \
        (array)->items[(array)->count++] = (item);                                                 \
    } while (0)

/* An empty array has no memory yet, and qsort must not be given NULL. */
#define ARRAY_SORT(array, compare)                                                                 \
    ((array)->count ? qsort((array)->items, (array)->count, sizeof *(array)->items, compare)       \
                    : (void)0)

void *arena_grow(Arena *arena, void *items, size_t *capacity, size_t item_size);
