/* The heap as one region at a fixed address, so that even tables keyed by address repeat. */
#include "heap.h"

#if !HEAP_IS_SANITIZED

#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { GRAIN = 16, SMALL_CLASSES = 32, CLASSES = SMALL_CLASSES + 64 };

typedef struct Header {
    size_t size;
    struct Header *next_free;
} Header;

/* It stands at the start of the region, and so is saved with it. */
typedef struct {
    size_t used, cap;
    Header *free[CLASSES];
} Region;

static Region *region, *saved;

HEAP_UNTRACED static size_t class_of(size_t size) {
    size_t grains = (size + GRAIN - 1) / GRAIN;
    return grains < SMALL_CLASSES ? grains : SMALL_CLASSES + 64 - __builtin_clzl(size - 1);
}

HEAP_UNTRACED static void map_region(void) {
    region = mmap((void *)0x6a0000000000, 2 * HEAP_LIMIT, PROT_READ | PROT_WRITE,
                  MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (region == MAP_FAILED) abort();
    *region = (Region){.used = sizeof *region, .cap = HEAP_LIMIT};
}

HEAP_UNTRACED static Header *take(size_t class) {
    Header *header = region->free[class];
    if (header) {
        region->free[class] = header->next_free;
        return header;
    }
    size_t room = class < SMALL_CLASSES ? class * GRAIN : (size_t)1 << (class - SMALL_CLASSES);
    if (region->used + sizeof *header + room > region->cap) return NULL;
    header = (Header *)((uint8_t *)region + region->used);
    region->used += sizeof *header + room;
    return header;
}

HEAP_UNTRACED void *heap_resize(void *block, size_t size) {
    if (!region) map_region();
    if (size > HEAP_LIMIT) return NULL;
    Header *old = block ? (Header *)block - 1 : NULL, *new = NULL;
    size_t class = class_of(size), old_class = old ? class_of(old->size) : 0;
    if (size && !(new = class == old_class ? old : take(class))) return NULL;
    if (old && old != new) {
        if (new) memcpy(new + 1, block, size < old->size ? size : old->size);
        old->next_free = region->free[old_class];
        region->free[old_class] = old;
    }
    if (!new) return NULL;
    new->size = size;
    return new + 1;
}

HEAP_UNTRACED size_t heap_block_size(const void *block) {
    return ((const Header *)block - 1)->size;
}

HEAP_UNTRACED size_t heap_block_id(const void *block) {
    size_t offset = (uintptr_t)block - (uintptr_t)region;
    return offset < region->used ? offset / GRAIN : 0;
}

HEAP_UNTRACED void heap_save(size_t allowance) {
    if (!region) map_region();
    region->cap = region->used + allowance;
    if (!(saved = malloc(region->used))) abort();
    memcpy(saved, region, region->used);
}

HEAP_UNTRACED void heap_restore(void) {
    memcpy(region, saved, saved->used);
}

#endif
