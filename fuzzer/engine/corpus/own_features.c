#include "fuzzer/engine/corpus/own_features.h"

#include "fuzzer/engine/execute/comparison.h"
#include "fuzzer/engine/execute/edge_scan.h"
#include "instrument/marks.h"

static bool is_in_counter(const Location *location, const CoverageMap *map) {
    const uint8_t *counters = map->modules[location->key >> 32].counters;
    return counters && edge_bucket(counters[(uint32_t)location->key]) & location->level;
}

static bool is_in_slot(const Location *location, const CoverageMap *map) {
    uint32_t index = slot_find(location->key);
    const Slot *slot = map_slot(map, index);
    if (index == MAP_SLOTS || !slot->count) return false;
    if (location->kind == IN_SLOT) return slot_bucket(slot->count) & location->level;
    return map_mark(map, index)->rank >= location->level;
}

static bool is_in_comparison(const Location *location, const ComparisonLog *log,
                             const Comparison *comparison) {
    if (comparison->key != location->key) return false;
    if (location->kind == IN_COMPARISON)
        return comparison_closeness(log, comparison) >= location->level;
    return comparison_word(comparison, comparison_b(log, comparison)) == location->level ||
           comparison_word(comparison, comparison_a(log, comparison)) == location->level;
}

/* Locations are in the order of the log, so each search goes on from where the last one ended. */
static bool is_in_log(const Location *location, const CoverageMap *map, uint32_t *cursor) {
    uint32_t count = map->run.logging ? log_count(&map->log) : 0;
    for (uint32_t left = count; left > 0; left--, (*cursor)++) {
        if (*cursor >= count) *cursor = 0;
        if (is_in_comparison(location, &map->log, &map->log.entries[*cursor])) return true;
    }
    return false;
}

bool own_features_are_in(const OwnFeatures *own, const RunView *run) {
    if (!own || !own->locations) return false;
    uint32_t cursor = 0;
    for (size_t i = 0; i < own->count; i++) {
        const Location *location = &own->locations[i];
        bool is_there = location->kind == IN_COUNTER      ? is_in_counter(location, run->map)
                        : location->kind >= IN_COMPARISON ? is_in_log(location, run->map, &cursor)
                                                          : is_in_slot(location, run->map);
        if (!is_there) return false;
    }
    return true;
}
