/* Knows the blocks that the target has allocated, so that an address can be given a name that is
 * the same in every process. Frees are not seen: a block lasts until its memory is allocated again.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* One for each 16 bytes of the heap. Most are zero. */
typedef struct {
    uint16_t starts : 1, ends : 1;
    uint16_t last_byte : 4;   /* where a block ends: the index of its last byte here */
    uint16_t is_from_run : 1; /* where one starts: it was allocated while an input ran */
    uint16_t name : 9;        /* where one starts: free for the caller, and 0 in a new block */
} Granule;

typedef struct {
    uintptr_t begin, end;
    Granule *first; /* NULL if there is no such block */
} Block;

/* The block that holds this address, if both of its ends are within `reach` bytes. */
Block block_around(uintptr_t address, size_t reach);
