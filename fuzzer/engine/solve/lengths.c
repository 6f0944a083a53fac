/* Solves comparisons of the input's length. Adding one byte shows which goals depend on it. */
#include "fuzzer/engine/solve/internal.h"

enum { STEEPEST = 8 };

static int64_t gap(const Goal *goal, Reading reading) {
    return integer_signed(reading.b - reading.a, goal->width);
}

/* The size at which the operands would meet, or -1. */
static int64_t meeting_size(const Solver *solver, const Goal *goal, Reading longer) {
    int64_t limit = (int64_t)solver->base.capacity * STEEPEST, distance = gap(goal, goal->base);
    if (!longer.reached || goal->comparison.kind == COMPARE_BYTES || distance > limit ||
        distance < -limit)
        return -1;
    int64_t slope = (int64_t)((uint64_t)distance - (uint64_t)gap(goal, longer));
    if (slope == 0 || slope > STEEPEST || slope < -STEEPEST) return -1;
    return (int64_t)solver->base.size + distance / slope;
}

size_t solve_lengths(Solver *solver) {
    Reading readings[MOST_GOALS];
    input_pad(draft_from_base(solver), solver->base.size + 1, solver->rng);
    if (!solver->goal_count || !run_draft(solver, LOG_ONLY)) return 0;
    goals_read_all(solver, readings);
    regain_goals(solver, readings);

    size_t promising = 0, tried = 0;
    for (size_t i = 0; i < solver->goal_count && tried < MOST_LENGTH_GOALS; i++) {
        int64_t meeting = meeting_size(solver, &solver->goals[i], readings[i]);
        if (meeting < 0 || meeting > (int64_t)solver->base.capacity) continue;
        tried++;
        for (int64_t size = MAX(meeting - 1, 0); size <= meeting + 1; size++) {
            input_pad(draft_from_base(solver), size, solver->rng);
            attempt_goal(solver, &solver->goals[i]);
        }
        bool goes_as_far = length_of_last_run(solver) >= solver->base_reach.length;
        if (!promising && goes_as_far && meeting > (int64_t)solver->base.size) promising = meeting;
    }
    return promising;
}
