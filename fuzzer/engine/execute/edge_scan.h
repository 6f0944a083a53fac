/* One pass over a module's edge counters: finds what is new, and clears them for the next run. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* Counters come in blocks of this size; a shorter tail is scanned byte by byte. */
enum { EDGE_BLOCK = 32 };

typedef struct {
    uint32_t index;
    uint8_t bucket;
} EdgeHit;

/* One bit for each of the counts 1, 2, 3, 4-7, 8-15, 16-31, 32-127 and 128 or more. */
uint8_t edge_bucket(uint8_t count);

/* Lists, in order, the counters whose bucket is not among their bits of `seen`. Returns how many.
 * `hits` has room for `size`. */
typedef size_t EdgeScan(uint8_t *counters, const uint8_t *seen, size_t size, EdgeHit *hits);

EdgeScan edge_scan_portable;

/* The fastest scan that this processor can run. */
EdgeScan *edge_scan_fastest(void);
