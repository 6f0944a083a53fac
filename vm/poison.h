/* The VM reuses its memory, so ASan would take a stale or spare item for a live one. These mark
 * the difference, and compile to nothing without ASan. */
#ifndef VM_POISON_H
#define VM_POISON_H

#include <sanitizer/asan_interface.h>

#define POISON(items, count) ASAN_POISON_MEMORY_REGION(items, (count) * sizeof *(items))
#define UNPOISON(items, count) ASAN_UNPOISON_MEMORY_REGION(items, (count) * sizeof *(items))

#endif
