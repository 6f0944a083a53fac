#include "vm/storage.h"

#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "vm/array.h"
#include "vm/poison.h"

/* array_room keeps the capacity a power of two. */
static uint32_t *bucket(const Storage *storage, Word key) {
    return &storage->buckets[XXH3_64bits(&key, sizeof key) & (storage->capacity - 1)];
}

static void link_slot(Storage *storage, uint32_t index) {
    uint32_t *head = bucket(storage, storage->slots[index].key);
    storage->slots[index].next = *head;
    *head = index + 1;
}

static void relink(Storage *storage) {
    memset(storage->buckets, 0, storage->capacity * sizeof *storage->buckets);
    for (uint32_t i = 0; i < storage->count; i++) link_slot(storage, i);
}

/* The buckets go first: if the slots then fail, spare buckets do no harm. */
static bool make_room(Storage *storage) {
    if (storage->count < storage->capacity && !FAULT("move")) return true;
    uint32_t capacity = array_room(storage->count, storage->capacity);
    uint32_t *buckets = FALLIBLE(reallocarray(storage->buckets, capacity, sizeof *buckets));
    if (!buckets) return false;
    storage->buckets = buckets;
    Slot *slots = array_move(storage->slots, storage->count, capacity, sizeof *slots);
    if (!slots) return false;
    storage->slots = slots;
    storage->capacity = capacity;
    POISON(&slots[storage->count], capacity - storage->count);
    relink(storage);
    return true;
}

Slot *storage_find(const Storage *storage, Word key) {
    if (storage->count == 0) return NULL;
    for (uint32_t link = *bucket(storage, key); link; link = storage->slots[link - 1].next)
        if (word_equal(storage->slots[link - 1].key, key)) return &storage->slots[link - 1];
    return NULL;
}

bool storage_put(Storage *storage, Word key, Word value) {
    Slot *slot = storage_find(storage, key);
    if (slot) {
        slot->value = value;
        return true;
    }
    if (!make_room(storage)) return false;
    UNPOISON(&storage->slots[storage->count], 1);
    storage->slots[storage->count] = (Slot){.key = key, .value = value};
    link_slot(storage, storage->count++);
    return true;
}

bool storage_merge(Storage *storage, const Storage *changes) {
    for (uint32_t i = 0; i < changes->count; i++)
        if (!storage_put(storage, changes->slots[i].key, changes->slots[i].value)) return false;
    return true;
}

static int compare_keys(const void *left, const void *right) {
    const Slot *a = left;
    const Slot *b = right;
    return word_less(b->key, a->key) - word_less(a->key, b->key);
}

void storage_sort(Storage *storage) {
    if (storage->count == 0) return;
    qsort(storage->slots, storage->count, sizeof *storage->slots, compare_keys);
    relink(storage);
}

void storage_clear(Storage *storage) {
    for (uint32_t i = 0; i < storage->count; i++) *bucket(storage, storage->slots[i].key) = 0;
    POISON(storage->slots, storage->count);
    storage->count = 0;
}

void storage_free(Storage *storage) {
    free(storage->slots);
    free(storage->buckets);
    *storage = (Storage){0};
}
