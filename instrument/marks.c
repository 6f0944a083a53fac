#include "instrument/marks.h"

#include <bsd/string.h>

#include "instrument/mix.h"
#include "lpcfuzz.h"

enum { SLOT_PROBES = 8, SITE_PROBES = 64 };

static CoverageMap *const map = &coverage_map;

Slot *slot_find(uint64_t key) {
    for (uint32_t probe = 0; probe < SLOT_PROBES; probe++) {
        Slot *slot = &map->slots[(slot_home(key) + probe) % MAP_SLOTS];
        if (slot->key == key) return slot;
        if (slot->key == 0) break;
    }
    return NULL;
}

uint32_t slot_find_or_add(uint64_t key, bool *is_new) {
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
    /* The spare slot never counts from zero, so it never enters the touched list. */
    map->slots[chosen] = (Slot){.key = key, .count = chosen == MAP_SLOTS};
    return chosen;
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
    return home;
}

Mark mark_at(MarkKind kind, const char *site) {
    return (Mark){.kind = kind,
                  .site = site_index(kind, site),
                  .state = map->run.state,
                  .state_site = map->run.state_site,
                  .muted = map->run.muted};
}

uint32_t mark_value(MarkKind kind, uint64_t value, const char *site) {
    /* Measured from the map, a site in the executable is the same in every process. */
    uint64_t where = (uintptr_t)site - (uintptr_t)map + map->run.salt;
    uint64_t key = mix(where * MARK_KINDS + kind, value) | 1;
    uint32_t index = slot_home(key);
    if (map->slots[index].key != key) {
        bool is_new;
        index = slot_find_or_add(key, &is_new);
        if (is_new) {
            map->marks[index] = mark_at(kind, site);
            map->marks[index].value = value;
        }
    }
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
    Mark *mark = &map->marks[index];
    if (map->slots[index].count == 1 || rank > mark->rank) mark->rank = rank;
}
