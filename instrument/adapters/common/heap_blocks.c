/* The heap under a sanitizer: each block comes from malloc, with nothing of ours beside it. */
#include "heap.h"

#if HEAP_IS_SANITIZED

#include <sanitizer/allocator_interface.h>
#include <sanitizer/asan_interface.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* The sanitizer's checks of these tables would cost more than the work. */
#define UNCHECKED HEAP_UNTRACED __attribute__((no_sanitize("address")))

typedef struct {
    void *block;
    void *copy; /* of a saved block, which is never given back, but only poisoned */
    size_t size;
    uint32_t serial;
    int is_freed;
} Record;

/* The saved blocks come first. `places` is a hash table of their indices, counted from 1. */
enum { MOST_BLOCKS = 1 << 19, PLACE_BITS = 20, PLACES = 1 << PLACE_BITS };
static Record records[MOST_BLOCKS];
static uint32_t places[PLACES];
static size_t count, saved_count, held, cap = HEAP_LIMIT;
static uint32_t serial, saved_serial;

/* Neighbours in memory stay neighbours here, which spares the cache. */
UNCHECKED static size_t home_of(const void *block) {
    uintptr_t address = (uintptr_t)block;
    return (address / 16 + (address >> 16) * 0x9e3779b1U) % PLACES;
}

/* The block's place, or the empty one where it would be. */
UNCHECKED static size_t place_of(const void *block) {
    size_t place = home_of(block);
    while (places[place] && records[places[place] - 1].block != block) place = (place + 1) % PLACES;
    return place;
}

/* Those that follow may have been pushed past the place, so they are entered again. */
UNCHECKED static void vacate(size_t place) {
    places[place] = 0;
    for (uint32_t index; (index = places[place = (place + 1) % PLACES]);) {
        places[place] = 0;
        places[place_of(records[index - 1].block)] = index;
    }
}

UNCHECKED static void release(void *block) {
    size_t place = place_of(block), index = places[place];
    Record *record = &records[index - (index > 0)];
    if (index && index <= saved_count) {
        /* A second free is reported as a use. */
        if (record->is_freed) __asan_report_error(0, 0, 0, block, 1, 1);
        ASAN_POISON_MEMORY_REGION(block, record->size);
        record->is_freed = 1;
        return;
    }
    free(block); /* and the sanitizer reports one that we do not know */
    held -= record->size;
    vacate(place);
    if (index == count--) return;
    places[place_of(records[count].block)] = index;
    *record = records[count];
}

UNCHECKED void *heap_resize(void *block, size_t size) {
    void *new = NULL;
    if (size) {
        if (size > cap - held || count == MOST_BLOCKS || !(new = malloc(size))) return NULL;
        size_t old_size = block ? heap_block_size(block) : 0;
        if (block) memcpy(new, block, size < old_size ? size : old_size);
        records[count] = (Record){.block = new, .size = size, .serial = ++serial};
        places[place_of(new)] = ++count;
        held += size;
    }
    if (block) release(block);
    return new;
}

UNCHECKED size_t heap_block_size(const void *block) {
    size_t index = places[place_of(block)];
    return index ? records[index - 1].size : __sanitizer_get_allocated_size(block);
}

UNCHECKED size_t heap_block_id(const void *block) {
    size_t index = places[place_of(block)];
    return index ? records[index - 1].serial : 0;
}

UNCHECKED void heap_save(size_t allowance) {
    for (Record *record = records; record < records + count; record++) {
        if (!(record->copy = malloc(record->size))) abort();
        memcpy(record->copy, record->block, record->size);
    }
    saved_count = count;
    saved_serial = serial;
    cap = held + allowance;
}

UNCHECKED void heap_restore(void) {
    serial = saved_serial;
    while (count > saved_count) release(records[count - 1].block);
    for (Record *record = records; record < records + saved_count; record++) {
        if (record->is_freed) ASAN_UNPOISON_MEMORY_REGION(record->block, record->size);
        record->is_freed = 0;
        __builtin___memmove_chk(record->block, record->copy, record->size, record->size);
    }
}

#endif
