#include "fuzzer/tools/check/survey.h"

#include <bsd/string.h>

#include "fuzzer/engine/execute/abandon.h"
#include "fuzzer/tools/check/allocations.h"
#include "fuzzer/tools/check/imports.h"
#include "instrument/guest_source.h"

/* NULL if there is no room for another name. */
static FaultFacts *fault_named(Survey *survey, const char *name) {
    FaultFacts *fault = survey->faults, *end = fault + survey->fault_count;
    while (fault < end && strncmp(fault->name, name, FAULT_NAME_SIZE - 1) < 0) fault++;
    if (fault < end && strncmp(fault->name, name, FAULT_NAME_SIZE - 1) == 0) return fault;
    if (survey->fault_count == MOST_SURVEYED_FAULTS) return NULL;
    memmove(fault + 1, fault, (end - fault) * sizeof *fault);
    survey->fault_count++;
    *fault = (FaultFacts){0};
    strlcpy(fault->name, name, sizeof fault->name);
    return fault;
}

static void take_fault_point(Surveyor *surveyor, const CoverageMap *map, uint32_t slot) {
    const Mark *point = map_mark(map, slot);
    FaultFacts *fault = fault_named(&surveyor->survey, map->sites[point->site % MAP_SITES].name);
    if (!fault) return;
    fault->points += map_slot(map, slot)->count;
    fault->contexts += table_add(&surveyor->contexts, surveyor->arena, point->value);
}

/* A branch that the search is stuck at always goes one way, so it looks like any other jump. So
 * does the step after an instruction of several bytes, but a real guest has branches anyway. */
static bool shows_branch(const CoverageMap *map, const Mark *step) {
    const SourceLine *line = guest_source_find(&map->source, step->unit, step->pc);
    return (line && line->is_branch) ||
           (step->previous_pc != UINT64_MAX && step->pc != step->previous_pc + 1);
}

void surveyor_take_run(void *context, Executor *executor) {
    Surveyor *surveyor = context;
    Survey *survey = &surveyor->survey;
    const CoverageMap *map = executor->map;
    executor_discard_run(executor);
    if (has_abandoned_run) return; /* the target is in no state to run again */
    allocations_count(&surveyor->allocations, executor->recorder);
    surveyor->allocations = 0;
    execute(executor, executor->last_run.input, LOG_ENTRY);

    survey->runs++;
    survey->steps += map->run.steps;
    survey->allocations += surveyor->allocations;
    survey->guest_comparisons += map->run.guest_comparisons;
    if (survey->runs == 1) survey->imports_assert = imports_have("__assert_fail");
    for (uint32_t i = 0; i < map_hit_count(map); i++) {
        uint32_t slot = map_hit_index(map, i);
        const Mark *mark = map_mark(map, slot);
        if (mark->kind == MARK_FAULT_POINT) take_fault_point(surveyor, map, slot);
        if (mark->kind == MARK_STEP) survey->guest_branches |= shows_branch(map, mark);
    }
    executor_discard_run(executor);
}
