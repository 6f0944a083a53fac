/* Bounds the memory that annotations make a worker use.
 *
 * The throttle slows a site that finds everything new, but does not stop it. So each site is
 * charged for its features, and for the entries that are kept for them. A site that has reached
 * LIMIT_SITE_MEMORY gives no more features, and none does past LIMIT_ANNOTATION_MEMORY. */
#pragma once

#include "fuzzer/base/files.h"
#include "fuzzer/base/limits.h"
#include "instrument/map.h"

enum { NO_SITE = MAP_SITES }; /* for features that come from no annotation */

typedef enum { FEATURE_PLAIN, FEATURE_RECORD, FEATURE_BEATEN } FeatureSort;

typedef struct {
    size_t features, entries; /* bytes */
    uint64_t last_run;        /* whose entry it was charged for */
    bool reported;
} MemoryAccount;

/* All zeros is a new one. */
typedef struct {
    bool has_news; /* a full account may not have been reported */
    MemoryAccount all, sites[NO_SITE + 1];
} FeatureMemory;

void feature_memory_charge(FeatureMemory *memory, uint16_t site, FeatureSort sort);

/* Charges the site for the entry that this run will become, unless it has been. */
void feature_memory_charge_entry(FeatureMemory *memory, uint16_t site, uint64_t run,
                                 size_t input_size);

/* A replayed input is the user's, or is stored already, so entries are no reason to refuse it. */
static inline bool feature_memory_is_full(const FeatureMemory *memory, uint16_t site,
                                          bool replaying) {
    const MemoryAccount *one = &memory->sites[MIN(site, NO_SITE)], *all = &memory->all;
    return one->features + (replaying ? 0 : one->entries) >= LIMIT_SITE_MEMORY ||
           all->features + (replaying ? 0 : all->entries) >= LIMIT_ANNOTATION_MEMORY;
}

/* Gives the warning for an account that has become full. False if there is none left. */
bool feature_memory_take_warning(FeatureMemory *memory, const Site *sites, Path *text);
