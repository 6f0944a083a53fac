/* Runs drafts, within the session's budget, and notes what they achieved. */
#include "fuzzer/solve/session.h"

Input *draft_from_base(Solver *solver) {
    input_assign(&solver->draft, input_bytes(&solver->base));
    return &solver->draft;
}

/* Random bytes, so that each can be recognized when it turns up in a comparison. */
void input_pad(Input *input, size_t size, Rng *rng) {
    size = MIN(size, input->capacity);
    for (size_t at = input->size; at < size; at++) input->data[at] = 1 + rng_below(rng, 255);
    input->size = size;
}

static AttemptResult run(Solver *solver, bool is_best) {
    if (!solver->budget) return ATTEMPT_REFUSED;
    AttemptResult result = solver->attempt(solver->context, input_bytes(&solver->draft), is_best);
    solver->budget = result == ATTEMPT_REFUSED ? 0 : solver->budget - 1;
    solver->found |= result == ATTEMPT_FOUND;
    return result;
}

bool run_draft(Solver *solver, bool is_best) {
    return run(solver, is_best) != ATTEMPT_REFUSED;
}

/* One more turn of a loop, or one of several conditions that are tested together, is progress
 * that no feature shows. */
static void consider_link(Solver *solver) {
    Reach reach = reach_of_last_run();
    Reach best = solver->has_link ? solver->link_reach : solver->base_reach;
    if (reach.matches <= solver->base_reach.matches || reach.comparisons < best.comparisons ||
        (solver->has_link && reach.comparisons == best.comparisons))
        return;
    input_assign(&solver->link, input_bytes(&solver->draft));
    solver->link_reach = reach;
    solver->has_link = true;
}

Reading attempt_goal(Solver *solver, Goal *goal) {
    solver->present = goal;
    AttemptResult result = run(solver, false);
    solver->present = NULL;
    if (result == ATTEMPT_REFUSED) return (Reading){.reached = false};
    Reading reading = goal_read(goal);
    goal->solved |= reading_is_met(reading);
    if (reading_is_met(reading)) goal_close(solver, goal, reading.a);
    if (result == ATTEMPT_FOUND)
        *goal_failures(solver, goal) = solver->site_failures[goal->comparison.site] = 0;
    else if (reading_is_met(reading))
        consider_link(solver);
    return reading;
}
