/* Finds the host's edges that some entry hit differently in two runs, and names their functions. */
#include <stdlib.h>
#include <string.h>

#include "fuzzer/campaign/failure/symbolizer.h"
#include "fuzzer/tools/check/facts.h"

/* All of them go on one command line. */
enum { MOST_EDGES = 8192, MOST_INLINED = 32 };

static uint64_t edge_sum(Bytes sums, size_t edge) {
    return edge < sums.size / sizeof(uint64_t) ? ((const uint64_t *)sums.data)[edge] : 0;
}

static bool is_unstable(const Survey surveys[SURVEYS], size_t edge) {
    for (const Survey *survey = surveys; survey < surveys + SURVEYS; survey++)
        for (unsigned repeat = 0; repeat < REPEATS; repeat++)
            if (edge_sum(survey->edge_sums[repeat], edge) != edge_sum(surveys->edge_sums[0], edge))
                return true;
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

void facts_name_unstable_functions(Facts *facts, const Survey surveys[SURVEYS]) {
    ARRAY(CodePlace) places = {0};
    for (uint32_t i = 0; i < coverage_map.module_count; i++) {
        const Module *module = &coverage_map.modules[i];
        for (size_t edge = 0; module->pcs && edge < module->edges; edge++) {
            if (places.count == MOST_EDGES || !is_unstable(surveys, module->first_edge + edge))
                continue;
            CodePlace place = {.address = module->pcs[2 * edge]};
            if (!code_place_locate(&place)) continue;
            symbolizer_request(&place);
            ARRAY_PUSH(facts->arena, &places, place);
        }
    }
    symbolizer_run();
    for (size_t i = 0; i < places.count; i++) count_edge(facts, &places.items[i]);
    if (facts->functions.count)
        qsort(facts->functions.items, facts->functions.count, sizeof(HostFunction),
              least_stable_first);
}
