#include "instrument/auto/blocks.h"

#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>

#include "instrument/auto/calls.h"
#include "instrument/map.h"

enum {
    GRANULE_BYTES = 16, /* malloc's alignment */
    REGION_BITS = 30,
    ADDRESS_BITS = 48,
    REGIONS = 1 << (ADDRESS_BITS - REGION_BITS),
    GRANULES = (1 << REGION_BITS) / GRANULE_BYTES,
    LARGEST_BLOCK = 1 << 22, /* marking a larger one would cost more than allocating it */
};

/* Each is mapped when the first block turns up in its part of the address space. */
static Granule *regions[REGIONS];

static Granule **region_of(uintptr_t address) {
    return &regions[(address >> REGION_BITS) % REGIONS];
}

static size_t granule_index(uintptr_t address) {
    return address / GRANULE_BYTES % GRANULES;
}

void lpc_auto_allocated(const void *block, size_t size) {
    uintptr_t begin = (uintptr_t)block, last = begin + size - 1;
    Granule **region = region_of(begin);
    if (!block || size - 1 >= LARGEST_BLOCK || region != region_of(last)) return;
    if (!*region) {
        void *pages = mmap(NULL, GRANULES * sizeof(Granule), PROT_READ | PROT_WRITE,
                           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        if (pages == MAP_FAILED) return;
        *region = pages;
    }
    Granule *first = *region + granule_index(begin), *final = *region + granule_index(last);
    /* A sanitizer would intercept memset, and its check would cost more than the clearing. */
    explicit_bzero(first, (final - first) * sizeof *first);
    *final = (Granule){.ends = true, .last_byte = last % GRANULE_BYTES};
    first->starts = true;
    first->is_from_run = coverage_map.run.serial != 0;
}

Block block_around(uintptr_t address, size_t reach) {
    Granule *region = *region_of(address);
    if (!region || address >> ADDRESS_BITS) return (Block){0};
    size_t at = granule_index(address), first = at, final = at, most = reach / GRANULE_BYTES;
    while (!region[first].starts)
        if (at - first == MIN(at, most) || region[--first].ends) return (Block){0};
    while (!region[final].ends)
        if (final - at == MIN(GRANULES - 1 - at, most) || region[++final].starts) return (Block){0};
    uintptr_t base = address / GRANULE_BYTES * GRANULE_BYTES - at * GRANULE_BYTES;
    uintptr_t end = base + final * GRANULE_BYTES + region[final].last_byte + 1;
    return address < end ? (Block){base + first * GRANULE_BYTES, end, &region[first]} : (Block){0};
}
