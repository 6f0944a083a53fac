/* Tries every value of each byte behind a goal, and keeps the best: for look-up tables, sums and
 * whatever else has no formula. */
#include "fuzzer/engine/solve/internal.h"

typedef uint64_t Distance(const Goal *goal, Reading reading);

/* The distance is taken modulo the width, since a result may have wrapped. */
static uint64_t difference(const Goal *goal, Reading reading) {
    uint64_t mask = integer_mask(goal->width);
    return MIN((reading.a - reading.b) & mask, (reading.b - reading.a) & mask);
}

static uint64_t differing_bits(const Goal *goal, Reading reading) {
    return __builtin_popcountll((reading.a ^ reading.b) & integer_mask(goal->width));
}

/* Leaves the best value in the draft. Returns whether that is better than `*least`. */
static bool sweep_byte(Solver *solver, Goal *goal, size_t at, Distance *distance, uint64_t *least) {
    uint8_t *byte = &solver->draft.data[at], start = *byte, best = start;
    for (unsigned step = 1; step < 256 && solver->budget; step++) {
        *byte = start + step;
        Reading reading = attempt_goal(solver, goal);
        if (reading.reached && distance(goal, reading) < *least) {
            *least = distance(goal, reading);
            best = *byte;
        }
        if (goal->solved && solver->found && !goal->case_count) break;
    }
    *byte = best;
    return best != start;
}

static void descend(Solver *solver, Goal *goal, Distance *distance) {
    uint64_t least = distance(goal, goal->base);
    size_t count = goal->source_count, fruitless = 0;
    draft_from_base(solver);
    for (size_t turn = 0; fruitless < MIN(count, FRUITLESS_SWEEPS) && !goal->solved; turn++) {
        size_t at = goal->sources[count - 1 - turn % count];
        fruitless = sweep_byte(solver, goal, at, distance, &least) ? count == 1 : fruitless + 1;
    }
    if (!goal->solved && least < distance(goal, goal->base)) run_draft(solver, LOG_MUTANT);
}

void solve_by_sweeping(Solver *solver, Goal *goal) {
    descend(solver, goal, difference);
    if (goal->source_count > 1) descend(solver, goal, differing_bits);
}

/* A table-driven parser compares nothing, so this tries each value of the byte that it reads next.
 */
void sweep_next_byte(Solver *solver) {
    Input *draft = draft_from_base(solver);
    size_t at = solver->focus.end;
    input_pad(draft, MAX(draft->size, at + 1), solver->rng);
    for (unsigned step = 0; step < 256 && at < draft->size && solver->budget; step++) {
        run_draft(solver, LOG_NOTHING);
        draft->data[at]++;
    }
}
