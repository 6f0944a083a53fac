/* LPC_FAULT. In every run it marks its context, so that the engine knows where the input could have
 * a fault. It is true only where the engine's plan says so. */
#include "instrument/host_stack.h"
#include "instrument/marks.h"
#include "lpcfuzz.h"

/* Enough to see past an allocator's wrappers, to the operation that called them. */
enum { CONTEXT_FRAMES = 6 };

static CoverageMap *const map = &coverage_map;

/* Not by strcmp, which would be logged as a comparison of the target's. */
static bool has_name(const Fault *fault, const char *name) {
    size_t at = 0;
    while (at < FAULT_NAME_SIZE - 1 && name[at] && name[at] == fault->name[at]) at++;
    return at == FAULT_NAME_SIZE - 1 || name[at] == fault->name[at];
}

static void record_injection(const Fault *fault, uint32_t nth, const Mark *point, uint32_t count) {
    InjectedFault injected = {*fault, *fault, map->run.steps, .touched = map->run.touched};
    injected.by_name.nth = nth;
    injected.by_name.context = 0;
    injected.by_context.nth = count;
    injected.by_context.context = point->value;
    const Mark *step = map_past_step(map, 0);
    if (step) injected.unit = step->unit, injected.pc = step->pc, injected.opcode = step->opcode;
    uint32_t index = map->run.injected++ % MOST_FAULTS;
    map->faults.injected[index] = injected;

    PastFaults *past = &map->past_faults[map->run.serial % MAP_PAST_RUNS];
    past->serial = map->run.serial;
    past->faults.faults[index] = injected.by_name;
    past->faults.count = index + 1;
}

__attribute__((noinline)) static bool is_planned(uint32_t slot) {
    FaultLog *log = &map->faults;
    const Mark *point = map_mark(map, slot);
    uint32_t count = map_slot(map, slot)->count;
    bool injects = false;
    for (uint32_t i = 0; i < log->plan.count && i < MOST_FAULTS; i++) {
        const Fault *fault = &log->plan.faults[i];
        if (!has_name(fault, map->sites[point->site % MAP_SITES].name)) continue;
        uint32_t nth = ++log->reached[i];
        bool is_due = fault->context ? fault->context == point->value && fault->nth == count
                                     : fault->nth == nth;
        if (!is_due || injects || map->run.injected >= MOST_FAULTS) continue;
        record_injection(fault, nth, point, count);
        injects = true;
    }
    return injects;
}

bool lpc_fault(const char *name) {
    if (!map->run.stack_top) return false;
    map->has_fault_points = true;
    /* Each state has slots of its own, and a context must have one slot, which counts its points.
     */
    uint64_t where = mix((uintptr_t)name - (uintptr_t)map + map->run.salt, last_opcode());
    uint64_t context = host_stack_hash(where, THIS_FRAME, map->run.stack_top, CONTEXT_FRAMES) | 1;
    uint32_t slot = mark_value(MARK_FAULT_POINT, context, name);
    return map->faults.plan.count && is_planned(slot);
}
