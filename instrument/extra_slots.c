/* A hash table with chains, whose slots are handed out in order. So its memory grows with the
 * guest, and a run that repeats an earlier one reads it from front to back. */
#include "instrument/extra_slots.h"

#include <string.h>
#include <sys/param.h>

#include "instrument/mix.h"

/* Chains are far shorter than this, unless racing threads have made one a circle. */
enum { LONGEST_CHAIN = 64, NONE = MAP_EXTRA_SLOTS };

static CoverageMap *const map = &coverage_map;

/* The link that leads to the key's slot, or else the last one of its chain. */
static uint32_t *link_to(ExtraSlots *extra, uint64_t key) {
    uint32_t *link = &extra->chains[mix(key, 0) % MAP_EXTRA_CHAINS];
    for (int length = 0; length < LONGEST_CHAIN; length++) {
        uint32_t at = *link - 1;
        if (at >= NONE || extra->slots[at].key == key) break;
        link = &extra->next[at];
    }
    return link;
}

static uint32_t find(ExtraSlots *extra, uint64_t key) {
    uint32_t at = *link_to(extra, key) - 1;
    return at < NONE && extra->slots[at].key == key ? at : NONE;
}

/* Takes a slot that this run has not touched. One run goes round them at most once. */
static uint32_t reuse(ExtraSlots *extra, uint32_t used) {
    for (uint32_t tried = 0; tried < used && extra->touched_count < used; tried++) {
        uint32_t at = extra->last_reused = (extra->last_reused + 1) % used;
        if (extra->slots[at].count) continue;
        *link_to(extra, extra->slots[at].key) = extra->next[at];
        return at;
    }
    return NONE;
}

/* Marks that never come again, such as those of a hashed unit, must not fill all of the memory. So
 * only about twice as many slots are used as one run has needed. */
static uint32_t add(ExtraSlots *extra, uint64_t key) {
    uint32_t used = MIN(extra->used, NONE);
    extra->most_touched = MAX(extra->most_touched, extra->touched_count);
    bool grows = used < MIN(2 * extra->most_touched + MAP_SLOTS, NONE);
    uint32_t at = grows ? used : reuse(extra, used);
    if (at == NONE) return NONE;
    extra->used = used + grows;
    extra->slots[at] = (Slot){.key = key};
    extra->next[at] = 0;
    *link_to(extra, key) = at + 1;
    return at;
}

/* The counts are cleared here, so that a run that needs no extra slot pays nothing for them. */
static void begin_run(ExtraSlots *extra) {
    for (uint32_t i = 0; i < MIN(extra->touched_count, NONE); i++)
        extra->slots[extra->touched[i] % NONE].count = 0;
    extra->touched_count = 0;
    map->run.has_extra_slots = true;
}

uint32_t extra_slots_hit(uint64_t key, bool *is_new) {
    ExtraSlots *extra = map_extra_slots(map);
    if (!extra) return MAP_SLOTS;
    if (!map->run.has_extra_slots) begin_run(extra);
    uint32_t at = extra->last_hit + 1;
    if (at >= MIN(extra->used, NONE) || extra->slots[at].key != key) at = find(extra, key);
    *is_new = at == NONE;
    if (*is_new && (at = add(extra, key)) == NONE) {
        map_reach_limit(MAP_LIMIT_MARKS);
        return MAP_SLOTS;
    }
    if (extra->slots[at].count++ == 0) extra->touched[extra->touched_count++ % NONE] = at;
    extra->last_hit = at;
    return MAP_FIRST_EXTRA + at;
}

uint32_t extra_slots_find(uint64_t key) {
    uint32_t at = map->run.has_extra_slots ? find(map->extra, key) : NONE;
    return at == NONE ? MAP_SLOTS : MAP_FIRST_EXTRA + at;
}

void extra_slots_reset(void) {
    ExtraSlots *extra = map_extra_slots(map);
    map->run.has_extra_slots = false;
    if (!extra || !extra->used) return;
    explicit_bzero(extra->chains, sizeof extra->chains);
    extra->used = extra->touched_count = 0;
}
