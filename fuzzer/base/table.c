#include "fuzzer/base/table.h"

#include <string.h>

#include "fuzzer/base/hash.h"

enum { FIRST_CAPACITY = 256, MOST_BOUNDED_KEYS = 1 << 17 };

/* Zero marks a free cell. */
static uint64_t nonzero(uint64_t key) {
    return key ? key : 1;
}

static Cell *probe(const Table *table, uint64_t key) {
    for (size_t index = key;; index++) {
        Cell *cell = &table->cells[index & (table->capacity - 1)];
        if (cell->key == key || cell->key == 0) return cell;
    }
}

static void grow(Table *table, Arena *arena) {
    Table grown = {.count = table->count, .capacity = MAX(2 * table->capacity, FIRST_CAPACITY)};
    grown.cells = ARENA_NEW(arena, Cell, grown.capacity);
    for (size_t i = 0; i < table->capacity; i++)
        if (table->cells[i].key) *probe(&grown, table->cells[i].key) = table->cells[i];
    arena_free(arena, table->cells, table->capacity * sizeof(Cell));
    *table = grown;
}

Cell *table_find(const Table *table, uint64_t key) {
    Cell *cell = table->count ? probe(table, nonzero(key)) : NULL;
    return cell && cell->key ? cell : NULL;
}

Cell *table_put(Table *table, Arena *arena, uint64_t key) {
    if (2 * table->count >= table->capacity) grow(table, arena);
    Cell *cell = probe(table, nonzero(key));
    table->count += cell->key == 0;
    cell->key = nonzero(key);
    return cell;
}

Table *table_bounded(Table *table) {
    if (table->count < MOST_BOUNDED_KEYS) return table;
    memset(table->cells, 0, table->capacity * sizeof(Cell));
    table->count = 0;
    return table;
}

Cell *table_put_text(Table *table, Arena *arena, const char *text) {
    return table_put(table, arena, hash_text(text));
}
