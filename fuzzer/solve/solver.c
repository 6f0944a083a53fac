#include "fuzzer/solve/session.h"

enum {
    QUICK_BUDGET = 192,
    THOROUGH_BUDGET = 8192,
    MOST_LINKS = 16,
    MOST_SWEEPS = 4, /* goals in a round */
    PADDING = 16,
    FAILURES_PER_DEATH = 1024,
};

Solver *solver_create(Arena *arena, const Settings *settings, size_t largest_input,
                      Attempt *attempt, void *context) {
    Solver *solver = ARENA_NEW(arena, Solver, 1);
    solver->settings = settings;
    solver->attempt = attempt;
    solver->context = context;
    solver->base = arena_input(arena, largest_input);
    solver->draft = arena_input(arena, largest_input);
    solver->link = arena_input(arena, largest_input);
    return solver;
}

void solver_note_death(Solver *solver) {
    if (solver->present) *goal_failures(solver, solver->present) |= FAILURES_PER_DEATH;
    solver->present = NULL;
}

static bool study_base(Solver *solver, bool continuing) {
    draft_from_base(solver);
    if (!run_draft(solver, continuing)) return false;
    solver->base_reach = reach_of_last_run();
    solver->has_link = false;
    goals_collect(solver, continuing);
    return true;
}

static void note_deciding_bytes(const Solver *solver, Entry *entry) {
    const Goal *goal = solver->goals, *end = solver->goals + solver->goal_count;
    while (goal < end && !goal->source_count) goal++;
    if (goal == end) return;
    entry->deciding_count = MIN(goal->source_count, MOST_DECIDING_BYTES);
    for (size_t i = 0; i < entry->deciding_count; i++)
        entry->deciding[i] = goal->sources[goal->source_count - 1 - i];
}

/* A chain follows one thread, so it stops at the first goal that gives it a link. */
static bool round_is_over(const Solver *solver, bool continuing) {
    return !solver->budget || (continuing && (solver->has_link || solver->found));
}

static void attack_goals(Solver *solver, bool continuing) {
    Goal *end = solver->goals + solver->goal_count;
    for (Goal *goal = solver->goals; goal < end && !round_is_over(solver, continuing); goal++) {
        if (solver->effort == SOLVE_THOROUGH && !goal->source_count) continue;
        solve_by_copying(solver, goal);
        if (!goal->solved) solve_by_arithmetic(solver, goal);
    }
    size_t sweeps = 0;
    for (Goal *goal = solver->goals; goal < end && !round_is_over(solver, continuing); goal++) {
        if (solver->found || sweeps == MOST_SWEEPS) break;
        if (!goal->source_count || (goal->solved && !goal->case_count)) continue;
        solve_by_sweeping(solver, goal);
        sweeps++;
    }
}

static void solve_base(Solver *solver, Entry *entry) {
    bool chains = settings_use(solver->settings, MECHANISM_CHAIN);
    for (int links = 0; solver->goal_count; links++) {
        if (solver->effort == SOLVE_THOROUGH) probe_sources(solver);
        if (!links) note_deciding_bytes(solver, entry);
        attack_goals(solver, links > 0);
        if (!chains || solver->found || !solver->has_link || links == MOST_LINKS) return;
        solver->focus =
            bytes_difference(input_bytes(&solver->base), input_bytes(&solver->link)).end;
        input_assign(&solver->base, input_bytes(&solver->link));
        if (!study_base(solver, true)) return;
    }
}

static bool begin_session(Solver *solver, const Entry *entry, size_t size) {
    solver->budget = solver->effort == SOLVE_QUICK ? QUICK_BUDGET : THOROUGH_BUDGET;
    solver->focus = entry->change.end;
    input_assign(&solver->base, entry->input);
    input_pad(&solver->base, size, solver->rng);
    return study_base(solver, false);
}

void solve(Solver *solver, Entry *entry, SolveEffort effort, Rng *rng) {
    solver->effort = effort;
    solver->rng = rng;
    solver->found = false;
    size_t size = entry->input.size;
    if (!begin_session(solver, entry, size)) return;
    size_t promising = solve_lengths(solver);
    solve_base(solver, entry);

    /* A trimmed input ends just before the field that its run wanted next. */
    bool looked_past_end = effort == SOLVE_QUICK || promising || entry->change.end == size;
    if (solver->found || entry->retired || !looked_past_end || size == solver->base.capacity)
        return;
    if (begin_session(solver, entry, MAX(size, promising) + PADDING)) solve_base(solver, entry);
}
