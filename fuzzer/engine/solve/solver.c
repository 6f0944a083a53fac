#include "fuzzer/engine/solve/solver.h"

#include "fuzzer/engine/solve/internal.h"

Solver *solver_create(Arena *arena, const Settings *settings, const CoverageMap *map,
                      Attempt *attempt, void *context) {
    Solver *solver = ARENA_NEW(arena, Solver, 1);
    solver->settings = settings;
    solver->map = map;
    solver->attempt = attempt;
    solver->context = context;
    solver->base = arena_input(arena, settings_mutant_len(settings));
    solver->draft = arena_input(arena, settings_mutant_len(settings));
    solver->loose = arena_alloc(arena, settings_mutant_len(settings));
    for (size_t i = 0; i < MOST_WAITING_LINKS; i++)
        solver->links[i].input = arena_input(arena, settings_mutant_len(settings));
    solver->repairs.input = arena_input(arena, settings_mutant_len(settings));
    for (size_t i = 0; i < MOST_NESTED_CHECKS; i++)
        solver->repairs.undo[i] = arena_input(arena, settings_mutant_len(settings));
    return solver;
}

void solver_note_death(Solver *solver) {
    if (solver->present) *key_failures(solver, &solver->present->comparison) = FAILURES_PER_DEATH;
    solver->present = NULL;
}

static bool study_base(Solver *solver, bool continuing) {
    draft_from_base(solver);
    if (!run_draft(solver, continuing ? LOG_MUTANT : LOG_ONLY)) return false;
    solver->base_reach = (Reach){length_of_last_run(solver), matches_in_last_run(solver)};
    solver->has_new_link = false;
    goals_collect(solver, continuing);
    checks_collect(solver);
    return true;
}

/* After its first link, a chain goes on from the first goal that gives it another. */
static bool round_is_over(const Solver *solver, bool continuing) {
    return !solver->budget || (continuing && (solver->has_new_link || solver->found));
}

/* The truth value of an earlier test, which has been seen both ways: it has no slope to follow. */
static bool is_known_verdict(const Goal *goal) {
    return !goal->open && (goal->base.a | goal->base.b) <= 1 && goal->source_count > 1;
}

static void calculate_goals(Solver *solver, bool continuing) {
    Goal *end = solver->goals + solver->goal_count;
    for (Goal *goal = solver->goals; goal < end && !round_is_over(solver, continuing); goal++) {
        bool has_lead = solver->effort == SOLVE_QUICK || goal->source_count;
        if (has_lead) solve_by_copying(solver, goal);
        if (!goal->solved) solve_by_placing(solver, goal);
        if (has_lead && !goal->solved && !is_known_verdict(goal)) solve_by_arithmetic(solver, goal);
    }
}

/* A sweep is costly, so it is only for the goal that ended the run and for those never met. */
static void sweep_goals(Solver *solver, bool continuing) {
    const Goal *swept = NULL;
    Goal *end = solver->goals + solver->goal_count;
    size_t sweeps = 0, dependent = 0;
    for (Goal *goal = solver->goals; goal < end && !round_is_over(solver, continuing); goal++) {
        if (solver->found || sweeps == MOST_SWEPT_GOALS) break;
        if (!goal->source_count || is_known_verdict(goal) || (dependent++ && !goal->open) ||
            (goal->solved && !goal->case_count))
            continue;
        if (swept && swept->source_count == 1 && goal->source_count == 1 &&
            swept->sources[0] == goal->sources[0])
            continue;
        solve_by_sweeping(solver, goal);
        swept = goal;
        sweeps++;
    }
}

/* The guest compares a number that has never matched, and that does not come from near the focus.
 * In a short input, even a quick try can afford to look for it everywhere. */
static bool lacks_a_near_source(const Solver *solver) {
    const Goal *last = solver->goals; /* of the run */
    return solver->goal_count && solver->base.size <= QUICK_BUDGET / 4 && last->open &&
           last->comparison.by_guest && last->comparison.kind != COMPARE_BYTES &&
           !last->source_count;
}

static void solve_base(Solver *solver, const Entry *entry) {
    bool chains = settings_use(solver->settings, MECHANISM_CHAIN);
    bool thorough = solver->effort == SOLVE_THOROUGH;
    /* A probe that keeps killing the worker would keep the goals from being tried. */
    bool probes = settings_use(solver->settings, MECHANISM_PROBE) && entry->deaths < 2;
    goals_count_as_failed(solver);
    for (int links = 0;; links++) {
        bool scrambles = probes && thorough && !links;
        if (scrambles || (probes && solver->goal_count))
            thorough ? probe_everywhere(solver) : probe_near_focus(solver);
        if (probes && !thorough && !links && lacks_a_near_source(solver)) probe_everywhere(solver);
        calculate_goals(solver, links > 0);
        /* Brute force must leave something for the links that are waiting. */
        size_t held_back = solver->link_count ? solver->budget / 4 * 3 : 0;
        solver->budget -= held_back;
        if (thorough) sweep_goals(solver, links > 0);
        if (scrambles) scramble_loose_bytes(solver);
        solver->budget += held_back;
        if (!chains || solver->found || links == (thorough ? MOST_LINKS : MOST_QUICK_LINKS) ||
            !follow_best_link(solver) || !study_base(solver, true))
            return;
    }
}

static bool begin_pass(Solver *solver, const Entry *entry, size_t size) {
    solver->budget = solver->effort == SOLVE_QUICK ? QUICK_BUDGET : THOROUGH_BUDGET;
    solver->focus = entry->change;
    solver->link_count = 0;
    solver->guesses = entry->parent ? GUESSES : SEED_GUESSES;
    input_assign(&solver->base, entry->input);
    input_pad(&solver->base, size, solver->rng);
    return study_base(solver, false);
}

static bool is_unfinished(const Solver *solver, const Entry *entry) {
    return !solver->found && !entry->retired;
}

/* A trimmed input ends just before the field that its run wanted next. So it is solved both as it
 * is and with padding. The padded one goes first if the entry was found by growing its parent. */
void solve(Solver *solver, const Entry *entry, SolveEffort effort, Rng *rng) {
    solver->effort = effort;
    solver->rng = rng;
    solver->found = false;
    size_t size = entry->input.size;
    if (!begin_pass(solver, entry, size)) return;
    size_t promising = solve_lengths(solver);
    bool grew = entry->change.end == size;
    if (effort == SOLVE_THOROUGH && entry->solves == 1 && !entry->next_byte_swept &&
        settings_use(solver->settings, MECHANISM_PROBE))
        sweep_next_byte(solver);
    if (!grew && is_unfinished(solver, entry)) solve_base(solver, entry);

    if (is_unfinished(solver, entry) && (grew || promising || effort == SOLVE_QUICK) &&
        begin_pass(solver, entry, MAX(size, promising) + SOLVER_PADDING))
        solve_base(solver, entry);
    if (grew && is_unfinished(solver, entry) && begin_pass(solver, entry, size))
        solve_base(solver, entry);
}

void solve_next_byte(Solver *solver, const Entry *entry, Rng *rng) {
    solver->rng = rng;
    solver->budget = THOROUGH_BUDGET;
    solver->focus = entry->change;
    input_assign(&solver->base, entry->input);
    sweep_next_byte(solver);
}
