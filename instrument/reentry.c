#include "instrument/reentry.h"

#include "instrument/marks.h"

/* Enough to reach from the inner dispatch loop to the operation that called the guest. */
enum { REENTRY_FRAMES = 6 };

static CoverageMap *const map = &coverage_map;

void reentry_see_frame(const Frame *frame, const char *site) {
    Run *run = &map->run;
    uintptr_t outer = run->step_frame;
    run->step_frame = (uintptr_t)frame;
    if ((uintptr_t)frame > outer || !run->stack_top) return;
    if (run->stack_top - (uintptr_t)frame > LARGEST_STACK) return;
    uintptr_t top = outer < run->stack_top ? outer : run->stack_top;
    mark_value(MARK_REENTRY, host_stack_hash(last_opcode(), frame, top, REENTRY_FRAMES), site);
}
