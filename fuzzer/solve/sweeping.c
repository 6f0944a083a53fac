/* Tries every value of each byte behind a goal, and keeps the best: for look-up tables, sums and
 * whatever else has no formula. */
#include "fuzzer/solve/session.h"

enum { FRUITLESS_SWEEPS = 3 };

typedef uint64_t Distance(Reading reading);

static uint64_t difference(Reading reading) {
    return reading.a > reading.b ? reading.a - reading.b : reading.b - reading.a;
}

static uint64_t differing_bits(Reading reading) {
    return __builtin_popcountll(reading.a ^ reading.b);
}

/* Leaves the best value in the draft. Returns whether that is better than `*least`. */
static bool sweep_byte(Solver *solver, Goal *goal, size_t at, Distance *distance, uint64_t *least) {
    uint8_t *byte = &solver->draft.data[at], start = *byte, best = start;
    for (unsigned step = 1; step < 256 && solver->budget; step++) {
        *byte = start + step;
        Reading reading = attempt_goal(solver, goal);
        if (reading.reached && distance(reading) < *least) {
            *least = distance(reading);
            best = *byte;
        }
        if (goal->solved && solver->found && !goal->case_count) break;
    }
    *byte = best;
    return best != start;
}

static void descend(Solver *solver, Goal *goal, Distance *distance) {
    uint64_t least = distance(goal->base);
    size_t count = goal->source_count, fruitless = 0;
    draft_from_base(solver);
    for (size_t turn = 0; fruitless < MIN(count, FRUITLESS_SWEEPS) && !goal->solved; turn++) {
        size_t at = goal->sources[count - 1 - turn % count];
        fruitless = sweep_byte(solver, goal, at, distance, &least) ? count == 1 : fruitless + 1;
    }
    if (!goal->solved && least < distance(goal->base)) run_draft(solver, true);
}

void solve_by_sweeping(Solver *solver, Goal *goal) {
    descend(solver, goal, difference);
    if (goal->source_count > 1) descend(solver, goal, differing_bits);
}

/* A table-driven parser compares nothing, but it reads on from where the last change ended. */
void sweep_next_byte(Solver *solver) {
    Input *draft = draft_from_base(solver);
    size_t at = solver->focus.end;
    input_pad(draft, MAX(draft->size, at + 1), solver->rng);
    for (unsigned step = 0; step < 256 && at < draft->size && run_draft(solver, false); step++)
        draft->data[at]++;
}
