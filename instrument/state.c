/* LPC_STATE: later annotations are salted with the state. Edge counters cannot be, so a change of
 * state compares them with a snapshot and marks the ones that moved. */
#include <string.h>

#include "instrument/marks.h"
#include "instrument/mix.h"
#include "lpcfuzz.h"

/* Each recorded change scans up to MAP_STATE_EDGES counters, so their number is bounded too. */
enum { RECORDED_CHANGES = 16 };

static CoverageMap *const map = &coverage_map;
static uint64_t snapshot[MAP_STATE_EDGES / sizeof(uint64_t)];

static void mark_moved_edges(const Module *module, const char *site) {
    for (uint32_t at = 0; at + 8 <= module->section_size && at < module->edges; at += 8) {
        uint32_t edge = module->first_edge + at;
        if (edge >= MAP_STATE_EDGES) return map_reach_limit(MAP_LIMIT_STATE_EDGES);
        uint64_t counters;
        memcpy(&counters, module->counters + at, sizeof counters);
        /* State 0 needs no marks: its edges are plain edges. */
        uint64_t moved = map->run.state ? counters ^ snapshot[edge / 8] : 0;
        snapshot[edge / 8] = counters;
        for (; moved; moved >>= 8, edge++)
            if (moved & 0xff) mark_value(MARK_STATE_EDGE, edge, site);
    }
}

void mark_state_edges(void) {
    const char *site = map->sites[map->run.state_site % MAP_SITES].address;
    for (uint32_t i = 0; i < map->module_count; i++)
        if (map->modules[i].counters && !map->modules[i].extra)
            mark_moved_edges(&map->modules[i], site);
}

static void update_salt(Run *run) {
    run->salt = run->state || run->muted ? mix(run->state, run->muted) : 0;
}

void lpc_state(uint64_t state, const char *site) {
    if (state == map->run.state) return;
    uint32_t slot = mark_value(MARK_STATE, state, site);
    if (map->follow_guest && map->run.state_changes < RECORDED_CHANGES) {
        map->run.state_changes++;
        mark_state_edges();
    }
    map->run.state = state;
    map->run.state_site = map_mark(map, slot)->site;
    update_salt(&map->run);
}

uint64_t lpc_current_state(void) {
    return map->run.state;
}

void lpc_mute(int muted) {
    map->run.muted = muted;
    update_salt(&map->run);
}
