#include "collections.h"

#include <err.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_CAPACITY = 8 };

typedef struct MapEntry {
    const void *key;
    int64_t number;
    void *value;
} MapEntry;

typedef struct Allocation {
    struct Allocation *older;
    max_align_t bytes[];
} Allocation;

static _Thread_local Allocation *newest;

void *allocate(size_t size) {
    Allocation *allocation = calloc(1, sizeof *allocation + size);
    if (!allocation) err(1, "-flpc-auto");
    allocation->older = newest;
    newest = allocation;
    return allocation->bytes;
}

void collections_free_all(void) {
    while (newest) {
        Allocation *older = newest->older;
        free(newest);
        newest = older;
    }
}

void *copy_of(const void *bytes, size_t size) {
    return memcpy(allocate(size), bytes, size);
}

void list_add(List *list, void *item) {
    if (list->count == list->capacity) {
        list->capacity = list->capacity ? 2 * list->capacity : FIRST_CAPACITY;
        void **items = allocate(list->capacity * sizeof *items);
        if (list->count) memcpy(items, list->items, list->count * sizeof *items);
        list->items = items;
    }
    list->items[list->count++] = item;
}

bool list_has(List list, const void *item) {
    FOR_EACH (void, other, list)
        if (other == item) return true;
    return false;
}

/* The key's entry, or the free one where it belongs. */
static MapEntry *find(const Map *map, const void *key, int64_t number) {
    for (uint64_t at = ((uintptr_t)key + (uint64_t)number * 31) * 0x9e3779b97f4a7c15U >> 32;;
         at++) {
        MapEntry *entry = &map->entries[at & (map->capacity - 1)];
        if (!entry->key || (entry->key == key && entry->number == number)) return entry;
    }
}

static void grow(Map *map) {
    Map old = *map;
    map->capacity = old.capacity ? 2 * old.capacity : FIRST_CAPACITY;
    map->entries = allocate(map->capacity * sizeof(MapEntry));
    for (size_t i = 0; i < old.capacity; i++)
        if (old.entries[i].key)
            *find(map, old.entries[i].key, old.entries[i].number) = old.entries[i];
}

void *map_get(const Map *map, const void *key, int64_t number) {
    return map->count ? find(map, key, number)->value : NULL;
}

void map_put(Map *map, const void *key, int64_t number, void *value) {
    if (2 * map->count >= map->capacity) grow(map);
    MapEntry *entry = find(map, key, number);
    map->count += !entry->key;
    *entry = (MapEntry){key, number, value};
}

bool map_visit(Map *map, void *key) {
    if (map_get(map, key, 0)) return false;
    map_put(map, key, 0, key);
    return true;
}
