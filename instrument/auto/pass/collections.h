/* Lists and maps of pointers. Both are empty when zeroed. Nothing is freed until the pass ends, and
 * running out of memory ends the compiler, as it does in LLVM. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    void **items;
    size_t count, capacity;
} List;

typedef struct {
    struct MapEntry *entries;
    size_t count, capacity;
} Map;

/* Zeroed. */
void *allocate(size_t size);
void collections_free_all(void);

#define NEW(Type, ...) ((Type *)copy_of(&(Type){__VA_ARGS__}, sizeof(Type)))
void *copy_of(const void *bytes, size_t size);

void list_add(List *list, void *item);
bool list_has(List list, const void *item);

/* Declares `item`, a pointer to Type. The list holds no NULL, and may grow meanwhile. */
// NOLINTBEGIN(bugprone-macro-parentheses)
#define FOR_EACH(Type, item, list)                                                                 \
    for (Type * item, *item##_at = NULL; (item = list_at(list, (size_t)item##_at));                \
         item##_at = (Type *)((size_t)item##_at + 1))
// NOLINTEND(bugprone-macro-parentheses)

/* NULL past the end. */
static inline void *list_at(List list, size_t index) {
    return index < list.count ? list.items[index] : NULL;
}

/* A key is a pointer other than NULL, and a number. A missing key has the value NULL. */
void *map_get(const Map *map, const void *key, int64_t number);
void map_put(Map *map, const void *key, int64_t number, void *value);

/* For a map used as a set. Returns whether the key is new. */
bool map_visit(Map *map, void *key);
