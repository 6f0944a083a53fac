#include "fuzzer/tools/coverage/host_tally.h"

#include <xxhash.h>

#include "fuzzer/base/table.h"
#include "fuzzer/campaign/failure/symbolizer.h"

enum { MOST_INLINED = 64, STARTS_FUNCTION = 1 /* a flag in SanitizerCoverage's table */ };

/* The symbolizer gets its addresses on its command line, whose length is limited. */
enum { EDGES_AT_ONCE = 30000 };

void host_tally_take_run(uint32_t *entries) {
    const CoverageMap *map = &coverage_map;
    for (const Module *module = map->modules; module < map->modules + map->module_count; module++) {
        const uint8_t *restrict counters = module->counters;
        uint32_t *restrict counts = entries + module->first_edge;
        for (size_t i = 0, edges = counters ? module->edges : 0; i < edges; i++)
            counts[i] += counters[i] != 0;
    }
}

typedef struct {
    Profile *profile;
    Table files;
} Namer;

static TextId file_id(Namer *namer, const char *file) {
    Bytes name = bytes_of_text(file);
    Cell *cell = table_put(&namer->files, namer->profile->arena, XXH3_64bits(name.data, name.size));
    if (!cell->value) cell->value = profile_add_text(namer->profile, file);
    return cell->value;
}

static void add_function(Namer *namer, const Frame *frame, uint32_t entries) {
    Profile *profile = namer->profile;
    Path address = path_format("0x%lx", frame->offset);
    HostCoverage function = {
        .name = profile_add_text(profile, *frame->function ? frame->function : address.text),
        .file = file_id(namer, frame->file),
        .line = frame->line,
        .entries = entries,
    };
    ARRAY_PUSH(profile->arena, &profile->functions, function);
}

static void name_edge(Namer *namer, const CodePlace *place, bool starts, uint32_t entries) {
    Profile *profile = namer->profile;
    Frame frames[MOST_INLINED];
    size_t count = symbolizer_frames(place, frames, MOST_INLINED);
    if (starts) add_function(namer, &frames[count - 1], entries);
    for (const Frame *frame = frames; frame < frames + count; frame++)
        ARRAY_PUSH(profile->arena, &profile->host_lines,
                   ((LineCoverage){file_id(namer, frame->file), frame->line, entries}));
}

/* Moves the place to an edge of its module, and tells whether that starts a function. */
static bool move_to_edge(CodePlace *place, const Module *module, size_t edge) {
    place->offset += module->pcs[2 * edge] - place->address;
    place->address = module->pcs[2 * edge];
    return !edge || module->pcs[2 * edge + 1] & STARTS_FUNCTION;
}

static void name_module(Namer *namer, const Module *module, const uint32_t *entries) {
    CodePlace place = {.address = module->pcs[0]};
    if (!code_place_locate(&place)) return;
    for (size_t edge = 0; edge < module->edges; edge++) {
        move_to_edge(&place, module, edge);
        symbolizer_request_own(&place);
        if ((edge + 1) % EDGES_AT_ONCE == 0) symbolizer_run();
    }
    symbolizer_run();

    Profile *profile = namer->profile;
    for (size_t edge = 0; edge < module->edges; edge++) {
        bool starts = move_to_edge(&place, module, edge);
        name_edge(namer, &place, starts, entries[edge]);
        HostCoverage *function = &profile->functions.items[profile->functions.count - 1];
        function->edges++;
        function->reached_edges += entries[edge] != 0;
    }
}

void host_tally_finish(const uint32_t *entries, const CoverageMap *map, Profile *profile) {
    Namer namer = {.profile = profile};
    for (uint32_t i = 0; i < MIN(map->module_count, MAP_MODULES); i++) {
        const Module *module = &map->modules[i], *here = &coverage_map.modules[i];
        if (module->extra) continue;
        profile->totals.edges += module->edges;
        for (size_t edge = 0; edge < module->edges; edge++)
            profile->totals.reached_edges += entries[(module->first_edge + edge) % MAP_EDGES] != 0;
        if (here->pcs && here->edges) name_module(&namer, here, entries + here->first_edge);
    }
}
