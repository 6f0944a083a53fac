/* Shares the heap with pages.c, through the names that older adapters use. */
#include "heap.h"

#include <string.h>

char *allocate_elsewhere(size_t size) {
    return (char *)memset(heap_resize(NULL, size), 0, size);
}
