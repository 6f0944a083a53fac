/* Arrays that grow at the end. */
#ifndef VM_ARRAY_H
#define VM_ARRAY_H

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "vm/fault.h"

/* The capacity that leaves room for one more item. It is always a power of two. */
static inline uint32_t array_room(uint32_t count, uint32_t capacity) {
    if (count < capacity) return capacity;
    return count ? 2 * count : 16;
}

/* Returns `items`, moved if need be so that index `count` exists. When memory runs out it returns
 * NULL and `items` stays valid. */
static inline void *array_grow(void *items, uint32_t count, uint32_t *capacity, size_t item_size) {
    if (count < *capacity) return items;
    uint32_t doubled = array_room(count, *capacity);
    void *grown = FALLIBLE(reallocarray(items, doubled, item_size));
    if (grown) *capacity = doubled;
    return grown;
}

/* Moves `count` items to a new block, and fails as array_grow does. Unlike realloc it always moves
 * them, and it wipes the old ones, so a stale pointer gives a wrong result even without ASan. */
static inline void *array_move(void *items, uint32_t count, uint32_t capacity, size_t item_size) {
    void *moved = FALLIBLE(reallocarray(NULL, capacity, item_size));
    if (!moved || !items) return moved;
    memcpy(moved, items, count * item_size);
    explicit_bzero(items, count * item_size);
    free(items);
    return moved;
}

#endif
