/* What the edited interpreter calls in the harness. */
#pragma once

#include <assert.h>
#include <stddef.h>

/* These end the run when its budget or its memory is spent. libmawk does not check what malloc
 * returns. */
void spend(size_t cost);
void spend_on_width(long width);
const char *spend_on_widths(const char *format); /* returns the format */
void *allocate(void *block, size_t size);
void *allocate_zeroed(size_t size);
void release(void *block);
