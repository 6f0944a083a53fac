/* Arrays that grow at the end. */
#ifndef VM_ARRAY_H
#define VM_ARRAY_H

#include <stdint.h>
#include <stdlib.h>

/* Returns `items`, moved if need be so that index `count` exists. When memory runs out it returns
 * NULL and `items` stays valid. */
static inline void *array_grow(void *items, uint32_t count, uint32_t *capacity, size_t item_size) {
    if (count < *capacity) return items;
    uint32_t doubled = count ? 2 * count : 16;
    void *grown = reallocarray(items, doubled, item_size);
    if (grown) *capacity = doubled;
    return grown;
}

#endif
