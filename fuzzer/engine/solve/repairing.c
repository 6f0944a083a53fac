/* Repairs a checksum or a length that a draft's edit broke, so that the run reaches its goal again.
 *
 * The repairs go into a copy, since a method may go on editing its draft. */
#include "fuzzer/engine/solve/internal.h"

/* The table is not cleared for a new base. The tags change instead. */
static uint32_t tag_of(const Repairs *repairs, uint64_t check) {
    return (check >> 32) + repairs->base_serial;
}

void checks_collect(Solver *solver) {
    const ComparisonLog *log = &solver->map->log;
    Repairs *repairs = &solver->repairs;
    repairs->base_serial++;
    repairs->history.wrong_count = 0;
    for (uint32_t i = 0; i < log_count(log); i++) {
        const Comparison *comparison = &log->entries[i];
        /* A loop's matches with a constant would crowd the others out. */
        if (!comparison->equal || (comparison->kind == COMPARE_CONSTANT && comparison->turn))
            continue;
        uint64_t id = check_id(comparison);
        repairs->checks[id % CHECK_SLOTS] =
            (Check){tag_of(repairs, id), check_operand(log, comparison, true), i};
    }
}

void repair_begin(Solver *solver) {
    Repairs *repairs = &solver->repairs;
    repairs->runs_left = MOST_REPAIR_RUNS;
    repairs->fixed_count = 0;
}

static uint16_t *failures_of(Repairs *repairs, uint64_t key) {
    return &repairs->failures[key % FAILURE_COUNTERS];
}

/* Most comparisons that an edit breaks are no checksums. */
static bool still_has_a_chance(Solver *solver, uint64_t key) {
    uint32_t failures = *failures_of(&solver->repairs, key);
    return failures < REPAIR_ATTEMPTS ||
           rng_below(solver->rng, failures * failures) < REPAIR_ATTEMPTS * REPAIR_ATTEMPTS;
}

/* The last broken checks are the likeliest to have ended the run. */
static void find_fixes(Solver *solver, const Goal *goal, bool is_lost, Fixes *fixes) {
    const ComparisonLog *log = &solver->map->log;
    Repairs *repairs = &solver->repairs;
    Damage damage = {input_bytes(&repairs->input), repairs->edit, repairs->growth,
                     .is_partly_fixed = repairs->fixed_count > 0};
    size_t broken = 0;
    fixes->count = 0;
    for (uint32_t i = log_count(log); i-- > 0 && broken < MOST_BROKEN_CHECKS;) {
        const Comparison *comparison = log_at(log, i);
        if (comparison->equal || comparison->kind == COMPARE_SWITCH) continue;
        uint64_t id = check_id(comparison);
        const Check *check = &repairs->checks[id % CHECK_SLOTS];
        if (check->tag != tag_of(repairs, id) || (is_lost && check->index > goal->index)) continue;
        broken++;
        if (damage.is_partly_fixed || still_has_a_chance(solver, comparison->key))
            fixes_propose(fixes, &repairs->history, damage, log, comparison, check->operand);
    }
}

/* In the last run; NULL if it was not reached. */
static const Comparison *find_check(const Solver *solver, uint64_t check) {
    const ComparisonLog *log = &solver->map->log;
    for (uint32_t i = log_count(log); i-- > 0;)
        if (check_id(&log->entries[i]) == check) return &log->entries[i];
    return NULL;
}

static bool may_run(const Solver *solver) {
    const Repairs *repairs = &solver->repairs;
    size_t allowed = solver->effort == SOLVE_QUICK ? MOST_QUICK_WRONG_FIXES : MOST_WRONG_FIXES;
    return solver->budget && repairs->runs_left && repairs->history.wrong_count < allowed;
}

static bool run_fix(Solver *solver, const Fix *fix) {
    Repairs *repairs = &solver->repairs;
    size_t old_size = fix->place.end - fix->place.begin;
    input_replace(&repairs->input, fix->place.begin, old_size, (Bytes){fix->text, fix->size});
    if (fix->place.end <= repairs->edit.begin) {
        repairs->edit.begin += fix->size - old_size;
        repairs->edit.end += fix->size - old_size;
    }
    uint16_t *failures = failures_of(repairs, fix->key);
    *failures += *failures < UINT16_MAX; /* in advance; reaching the goal wipes the record */
    repairs->runs_left--;
    repairs->result = run_input(solver, input_bytes(&repairs->input), LOG_ONLY);
    return repairs->result > ATTEMPT_SKIPPED;
}

/* Fixing an inner checksum breaks the outer one again. If that is checked first, it must be fixed
 * anew before the run shows whether the inner fix was right. */
static bool fix_a_check(Solver *solver, const Goal *goal, bool is_lost, size_t depth) {
    Repairs *repairs = &solver->repairs;
    Fixes fixes;
    if (depth == MOST_NESTED_CHECKS || !may_run(solver)) return false;
    find_fixes(solver, goal, is_lost, &fixes);
    if (!fixes.count) return false;
    Input *before = &repairs->undo[depth];
    Span edit = repairs->edit;
    size_t fixed_count = repairs->fixed_count;
    input_assign(before, input_bytes(&repairs->input));
    for (const Fix *fix = fixes.best; fix < fixes.best + fixes.count && may_run(solver); fix++) {
        const Comparison *check = NULL;
        bool has_log = run_fix(solver, fix);
        while (has_log && !(check = find_check(solver, fix->check)))
            has_log = fix_a_check(solver, goal, is_lost, depth + 1);
        if (check && check->equal) {
            fix_was_right(&repairs->history, fix, before->size);
            repairs->fixed[repairs->fixed_count++] = fix->key;
            return true;
        }
        fix_was_wrong(&repairs->history, fix);
        input_assign(&repairs->input, input_bytes(before));
        repairs->edit = edit;
        repairs->fixed_count = fixed_count;
    }
    return false;
}

/* Bytes that were only added at the end, or cut from it, hold nothing that the solver wants. */
static void copy_draft(Solver *solver) {
    Repairs *repairs = &solver->repairs;
    Bytes base = input_bytes(&solver->base), draft = input_bytes(&solver->draft);
    input_assign(&repairs->input, draft);
    repairs->growth = (int64_t)draft.size - (int64_t)base.size;
    repairs->edit = bytes_difference(base, draft);
    if (repairs->edit.begin == MIN(base.size, draft.size)) repairs->edit.end = repairs->edit.begin;
}

bool repair_next(Solver *solver, const Goal *goal, Reading *reading) {
    Repairs *repairs = &solver->repairs;
    if (!settings_use(solver->settings, MECHANISM_REPAIR)) return false;
    if (!repairs->fixed_count) copy_draft(solver);
    bool is_lost = !reading->reached;
    solver->present = goal;
    bool fixed = fix_a_check(solver, goal, is_lost, 0);
    solver->present = NULL;
    if (!fixed) return false;
    *reading = goal_read(solver, goal);
    if ((is_lost && reading->reached) || repairs->result == ATTEMPT_FOUND)
        for (size_t i = 0; i < repairs->fixed_count; i++)
            *failures_of(repairs, repairs->fixed[i]) = 0;
    return true;
}
