/* A growing set, in an arena, of keys that are already hashes. It takes at most a third of the
 * memory of a Table. */
#pragma once

#include "fuzzer/base/arena.h"

/* All zeros is an empty one. */
typedef struct {
    uint64_t *keys;
    size_t count, capacity;
} KeySet;

bool key_set_has(const KeySet *set, uint64_t key);

/* Returns whether the key is new. */
bool key_set_add(KeySet *set, Arena *arena, uint64_t key);
