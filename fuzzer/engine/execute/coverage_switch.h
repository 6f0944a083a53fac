/* AFL++'s selective coverage: a target switches its coverage off for a part of a run.
 *
 * Edge counters cannot be stopped, so they are saved then, and put back when it is on again. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* It must be in shared memory, since a program may exit while its coverage is off. */
typedef struct {
    bool is_off;
    bool is_final; /* it stays off until the run ends */
    bool was_muted;
    uint32_t logged;   /* comparisons, when it was switched off */
    uint8_t *counters; /* room for MAP_EDGES */
} CoverageSwitch;

void coverage_switch_off(CoverageSwitch *state);
void coverage_switch_on(CoverageSwitch *state);

static inline void coverage_switch_off_for_run(CoverageSwitch *state) {
    coverage_switch_off(state);
    state->is_final = true;
}

static inline void coverage_switch_end_run(CoverageSwitch *state) {
    if (__builtin_expect(!state->is_off, true)) return;
    state->is_final = false;
    coverage_switch_on(state);
}
