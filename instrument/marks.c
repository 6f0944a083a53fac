#include "instrument/marks.h"

#include <bsd/string.h>

#include "instrument/extra_slots.h"
#include "instrument/mix.h"
#include "lpcfuzz.h"

enum { SLOT_PROBES = 8, SITE_PROBES = 64 };

static CoverageMap *const map = &coverage_map;

uint32_t slot_find(uint64_t key) {
    for (uint32_t probe = 0; probe < SLOT_PROBES; probe++) {
        uint32_t index = (slot_home(key) + probe) % MAP_SLOTS;
        if (map->slots[index].key == key) return index;
        if (map->slots[index].key == 0) return MAP_SLOTS;
    }
    return extra_slots_find(key);
}

/* MAP_SLOTS if this run has touched every slot that the key may have. That stays so for the rest of
 * the run, so a key is never counted both here and in the extra slots. */
static uint32_t find_or_add(uint64_t key, bool *is_new) {
    uint32_t chosen = MAP_SLOTS;
    *is_new = false;
    for (uint32_t probe = 0; probe < SLOT_PROBES; probe++) {
        uint32_t index = (slot_home(key) + probe) % MAP_SLOTS;
        const Slot *slot = &map->slots[index];
        if (slot->key == key) return index;
        if (slot->key == 0 || (slot->count == 0 && chosen == MAP_SLOTS)) chosen = index;
        if (slot->key == 0) break;
    }
    *is_new = true;
    /* The spare slot enters no list of touched slots, and always has a count of 1. */
    map->slots[chosen] = (Slot){.key = key, .count = chosen == MAP_SLOTS};
    return chosen;
}

uint32_t slot_hit(uint64_t key, bool *is_new) {
    uint32_t index = find_or_add(key, is_new);
    if (index == MAP_SLOTS) return extra_slots_hit(key, is_new);
    slot_count(index);
    return index;
}

static void clean_fault_name(char *name) {
    name[FAULT_NAME_SIZE - 1] = '\0';
    for (unsigned at = 0; name[at]; at++)
        if (!fault_name_allows(name[at], at)) name[at] = '_';
}

static uint16_t site_index(MarkKind kind, const char *address) {
    uint32_t home = mix((uintptr_t)address, 0) % MAP_SITES;
    for (uint32_t probe = 0; probe < SITE_PROBES; probe++) {
        uint32_t index = (home + probe) % MAP_SITES;
        Site *site = &map->sites[index];
        if (site->address == address) return index;
        if (site->address) continue;
        strlcpy(site->name, address, sizeof site->name);
        if (kind == MARK_FAULT_POINT) clean_fault_name(site->name);
        site->id = lpc_unit_id(address, strlen(address));
        site->address = address;
        return index;
    }
    map_reach_limit(MAP_LIMIT_SITES);
    return home;
}

Mark mark_at(MarkKind kind, const char *site) {
    return (Mark){.kind = kind,
                  .site = site_index(kind, site),
                  .state = map->run.state,
                  .state_site = map->run.state_site,
                  .muted = map->run.muted};
}

__attribute__((noinline)) static uint32_t mark_rare_value(MarkKind kind, uint64_t value,
                                                          const char *site, uint64_t key) {
    bool is_new;
    uint32_t index = slot_hit(key, &is_new);
    if (!is_new) return index;
    Mark *mark = map_mark(map, index);
    *mark = mark_at(kind, site);
    mark->value = value;
    return index;
}

uint32_t mark_value(MarkKind kind, uint64_t value, const char *site) {
    /* Measured from the map, a site in the executable is the same in every process. */
    uint64_t where = (uintptr_t)site - (uintptr_t)map + map->run.salt;
    uint64_t key = mix(where * MARK_KINDS + kind, value) | 1;
    uint32_t index = slot_home(key);
    if (map->slots[index].key != key) return mark_rare_value(kind, value, site, key);
    slot_count(index);
    return index;
}

void lpc_set(uint64_t value, const char *site) {
    map->run.last_value = mark_value(MARK_SET, value, site) + 1;
}

void lpc_inc(uint64_t value, const char *site) {
    map->run.last_value = mark_value(MARK_INC, value, site) + 1;
}

void lpc_types(uint64_t a, uint64_t b, const char *site) {
    mark_value(MARK_TYPES, mix3(last_opcode(), a, b), site);
}

void lpc_max(uint64_t key, uint64_t rank, const char *site) {
    uint32_t index = mark_value(MARK_MAX, key, site);
    Mark *mark = map_mark(map, index);
    if (map_slot(map, index)->count == 1 || rank > mark->rank) mark->rank = rank;
}
