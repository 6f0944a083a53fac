#include "fuzzer/engine/execute/coverage_switch.h"

#include "fuzzer/base/bytes.h"
#include "instrument/map.h"
#include "lpcfuzz.h"

static CoverageMap *const map = &coverage_map;

void coverage_switch_off(CoverageSwitch *state) {
    if (state->is_off) return;
    state->is_off = true;
    state->was_muted = map->run.muted;
    state->logged = map->log.total;
    lpc_mute(true);
    for (const Module *module = map->modules; module < map->modules + map->module_count; module++)
        if (module->counters)
            bytes_move(state->counters + module->first_edge, module->counters, module->edges);
}

void coverage_switch_on(CoverageSwitch *state) {
    if (!state->is_off || state->is_final) return;
    state->is_off = false;
    map->log.total = state->logged;
    lpc_mute(state->was_muted);
    for (const Module *module = map->modules; module < map->modules + map->module_count; module++)
        if (module->counters)
            bytes_move(module->counters, state->counters + module->first_edge, module->edges);
}
