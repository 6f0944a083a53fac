/* What the edited interpreter calls in the harness. */
#pragma once

#include <stddef.h>

/* These end the run when its budget or its memory is spent. They raise no error, which a program
 * could catch, and jq cannot go on after a failed allocation. */
void spend(size_t cost);
void *allocate(void *block, size_t size);
void *allocate_zeroed(size_t count, size_t size);
char *duplicate(const char *text);
void release(void *block);

/* In place of qsort, which would leak its buffer when a run ends inside a comparison. */
void sort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *));
