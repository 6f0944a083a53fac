/* Finds the host's edges that some entry hit differently in two runs, and names their functions. */
#include <string.h>

#include "fuzzer/campaign/failure/symbolizer.h"
#include "fuzzer/tools/check/facts.h"

/* The edges are limited because all of their addresses go on the symbolizer's command line. */
enum { MOST_EDGES = 8192, MOST_INLINED = 32 };

static uint64_t edge_sum(const Facts *facts, unsigned run, size_t edge) {
    const Records *repeats = &facts->measurements[run / REPEATS].parts[PART_EDGE_SUMS];
    Bytes sums = repeats->count ? repeats->items[run % REPEATS] : (Bytes){0};
    return edge < sums.size / sizeof(uint64_t) ? ((const uint64_t *)sums.data)[edge] : 0;
}

static bool is_unstable(const Facts *facts, size_t edge) {
    for (unsigned run = 1; run < RUNS_PER_ENTRY; run++)
        if (edge_sum(facts, run, edge) != edge_sum(facts, 0, edge)) return true;
    return false;
}

static void count_edge(Facts *facts, const CodePlace *place) {
    Frame frames[MOST_INLINED];
    symbolizer_frames(place, frames, MOST_INLINED);
    const char *name = frames[0].function;
    if (!*name) return;
    size_t i = 0;
    while (i < facts->functions.count && strcmp(facts->functions.items[i].name, name) != 0) i++;
    if (i == facts->functions.count)
        ARRAY_PUSH(facts->arena, &facts->functions, ((HostFunction){name, 0}));
    facts->functions.items[i].edges++;
}

static int least_stable_first(const void *a, const void *b) {
    const HostFunction *first = a, *second = b;
    if (first->edges == second->edges) return strcmp(first->name, second->name);
    return first->edges > second->edges ? -1 : 1;
}

void facts_name_unstable_functions(Facts *facts) {
    ARRAY(CodePlace) places = {0};
    for (uint32_t i = 0; i < coverage_map.module_count; i++) {
        const Module *module = &coverage_map.modules[i];
        for (size_t edge = 0; module->pcs && edge < module->edges; edge++) {
            if (places.count == MOST_EDGES || !is_unstable(facts, module->first_edge + edge))
                continue;
            CodePlace place = {.address = module->pcs[2 * edge]};
            if (!code_place_locate(&place)) continue;
            symbolizer_request(&place);
            ARRAY_PUSH(facts->arena, &places, place);
        }
    }
    symbolizer_run();
    for (size_t i = 0; i < places.count; i++) count_edge(facts, &places.items[i]);
    ARRAY_SORT(&facts->functions, least_stable_first);
}
