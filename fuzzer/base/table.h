/* A growing hash table in an arena, from keys that are already hashes to a word and a pointer. */
#pragma once

#include "fuzzer/base/arena.h"

typedef struct {
    uint64_t key;
    uint64_t value;
    void *item;
} Cell;

/* All zeros is an empty one. */
typedef struct {
    Cell *cells;
    size_t count, capacity;
} Table;

/* NULL if absent. A cell moves when the table grows. */
Cell *table_find(const Table *table, uint64_t key);

/* The key's cell, zeroed if it is new. */
Cell *table_put(Table *table, Arena *arena, uint64_t key);

/* The same, with the hash of a text as the key. */
Cell *table_put_text(Table *table, Arena *arena, const char *text);

/* For a table that only spares repeated work, and whose keys may have no end: empties it if it has
 * grown to a few megabytes. Returns the table. */
Table *table_bounded(Table *table);

/* For a table that is used as a set. Returns whether the key is new. */
static inline bool table_add(Table *table, Arena *arena, uint64_t key) {
    return !table_find(table, key) && table_put(table, arena, key);
}
