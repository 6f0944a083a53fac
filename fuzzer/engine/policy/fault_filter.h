/* Which faults the search may inject, as --faults says. */
#pragma once

#include <stdbool.h>
#include <string.h>

#include "instrument/fault.h"

enum { MOST_FAULT_NAMES = 16 };

/* All zeros allows every fault. An empty list of the only ones allows none. */
typedef struct {
    bool are_only_ones; /* false: the names are those to leave out */
    uint32_t count;
    char names[MOST_FAULT_NAMES][FAULT_NAME_SIZE];
} FaultFilter;

static inline bool fault_filter_allows(const FaultFilter *filter, const char *name) {
    for (uint32_t i = 0; i < filter->count; i++)
        if (strncmp(filter->names[i], name, FAULT_NAME_SIZE - 1) == 0) return filter->are_only_ones;
    return !filter->are_only_ones;
}
