#include "fuzzer/base/key_set.h"

enum { FIRST_CAPACITY = 512, FREE = 0 };

static uint64_t *probe(const KeySet *set, uint64_t key) {
    for (size_t index = key;; index++) {
        uint64_t *cell = &set->keys[index & (set->capacity - 1)];
        if (*cell == key || *cell == FREE) return cell;
    }
}

static void grow(KeySet *set, Arena *arena) {
    KeySet grown = {.count = set->count, .capacity = MAX(2 * set->capacity, FIRST_CAPACITY)};
    grown.keys = ARENA_NEW(arena, uint64_t, grown.capacity);
    for (size_t i = 0; i < set->capacity; i++)
        if (set->keys[i] != FREE) *probe(&grown, set->keys[i]) = set->keys[i];
    arena_free(arena, set->keys, set->capacity * sizeof *set->keys);
    *set = grown;
}

bool key_set_has(const KeySet *set, uint64_t key) {
    return set->count && *probe(set, MAX(key, FREE + 1)) != FREE;
}

bool key_set_add(KeySet *set, Arena *arena, uint64_t key) {
    if (key_set_has(set, key)) return false;
    if (4 * set->count >= 3 * set->capacity) grow(set, arena);
    *probe(set, MAX(key, FREE + 1)) = MAX(key, FREE + 1);
    set->count++;
    return true;
}
