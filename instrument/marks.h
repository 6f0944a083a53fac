/* Counts annotations in the map's slots. A hit costs one comparison and one increment. */
#pragma once

#include "instrument/map.h"

static inline uint32_t slot_home(uint64_t key) {
    return key >> (64 - MAP_SLOT_BITS);
}

/* The index of the slot that holds `key`, or MAP_SLOTS. */
uint32_t slot_find(uint64_t key);

/* Counts a hit of `key`, wherever its slot is, and returns that slot's index. If it is new,
 * `*is_new` says that its mark must be written. */
uint32_t slot_hit(uint64_t key, bool *is_new);

/* Counts a hit of one of the map's own slots. */
static inline void slot_count(uint32_t index) {
    if (__builtin_expect(coverage_map.slots[index].count++ == 0, false))
        coverage_map.touched[coverage_map.run.touched++ % MAP_SLOTS] = index;
}

static inline uint32_t last_opcode(void) {
    const Mark *step = map_past_step(&coverage_map, 0);
    return step ? step->opcode : UINT32_MAX;
}

/* A mark of this kind at this site, in the run's present state. */
Mark mark_at(MarkKind kind, const char *site);

/* Counts a mark that consists of one value, and returns its slot's index. */
uint32_t mark_value(MarkKind kind, uint64_t value, const char *site);

/* Records the edges hit since the last change of state under the present state. */
void mark_state_edges(void);
