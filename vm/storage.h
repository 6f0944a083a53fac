/* A map from words to words. Start from a zeroed Storage. */
#ifndef VM_STORAGE_H
#define VM_STORAGE_H

#include "vm/word.h"

typedef struct {
    Word key, value;
    uint32_t next; /* in its bucket: an index plus one, or 0 */
} Slot;

typedef struct {
    Slot *slots;       /* in the order of their first writes */
    uint32_t *buckets; /* as many as `capacity`, each like Slot.next */
    uint32_t count, capacity;
} Storage;

/* NULL if the key is absent. */
Slot *storage_find(const Storage *storage, Word key);

/* These fail only for lack of memory. */
bool storage_put(Storage *storage, Word key, Word value);
bool storage_merge(Storage *storage, const Storage *changes);

/* Orders `slots` by key. */
void storage_sort(Storage *storage);

/* Keeps the memory, and takes time in proportion to the slots in use. */
void storage_clear(Storage *storage);

void storage_free(Storage *storage);

#endif
