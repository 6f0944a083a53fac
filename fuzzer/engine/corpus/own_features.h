/* An entry's own features: those that no input had before it, and that it is kept for.
 *
 * Each is stored as the place in the coverage map where it shows. So asking whether another run has
 * the same features takes a look-up or two, and usually stops at the first. */
#pragma once

#include "fuzzer/engine/execute/run_view.h"

typedef enum {
    IN_COUNTER,    /* key: a module and an index; level: the count buckets that will do */
    IN_SLOT,       /* key: a slot's; level: the count buckets that will do */
    IN_RANK,       /* key: a slot's; level: the least rank that will do */
    IN_COMPARISON, /* key: a comparison's; level: the least closeness that will do */
    IN_WORD,       /* key: a comparison's; level: its comparison_word */
} LocationKind;

typedef struct {
    uint64_t key, level;
    LocationKind kind;
} Location;

/* One entry's own features in one queue. */
typedef struct {
    Location *locations; /* NULL if they were too many to keep; then no other input can stand in */
    size_t count;
    size_t held; /* starts at `count`, and falls as other inputs beat the entry's records */
    struct Entry *owner;
} OwnFeatures;

/* False if `own` is NULL. Ask before the run is judged, since that clears the map. */
bool own_features_are_in(const OwnFeatures *own, const RunView *run);
