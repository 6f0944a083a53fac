/* Chooses goals from the comparison log, and finds them again in later runs. */
#include <xxhash.h>

#include "fuzzer/engine/execute/comparison.h"
#include "fuzzer/engine/solve/internal.h"

enum { BUCKETS = 4 * MOST_GOALS };

/* Long operands of one size may be wide numbers, in either byte order. Those are solved a limb at a
 * time from the low end, so they make two goals, one for each end. */
static bool is_wide(const Comparison *comparison) {
    enum { WIDE = 16 };
    return comparison->kind == COMPARE_BYTES && comparison->a_size >= WIDE &&
           comparison->a_size == comparison->b_size;
}

static size_t matching_end(const ComparisonLog *log, const Comparison *comparison) {
    const uint8_t *a = log_operand(log, comparison->a), *b = log_operand(log, comparison->b);
    size_t size = comparison->a_size, length = 0;
    while (length < size && a[size - 1 - length] == b[size - 1 - length]) length++;
    return length;
}

static size_t matched_so_far(const ComparisonLog *log, const Goal *goal,
                             const Comparison *comparison) {
    bool from_end = goal->from_end && is_wide(comparison);
    return from_end ? matching_end(log, comparison) : comparison_common_prefix(log, comparison);
}

static void choose_part(const ComparisonLog *log, Goal *goal, const Comparison *comparison) {
    size_t size = comparison->a_size,
           matched = goal->matched = matched_so_far(log, goal, comparison);
    goal->width = is_wide(comparison) && matched < size ? MIN(size - matched, 8) : 1;
    goal->part = goal->from_end && matched < size ? size - matched - goal->width : matched;
}

/* Past its end, a string reads as zeros. */
static uint64_t read_part(const ComparisonLog *log, const Goal *goal, uint64_t operand,
                          size_t size) {
    const uint8_t *part = log_operand(log, operand) + goal->part;
    return goal->part + goal->width <= size ? integer_load(part, goal->width, goal->from_end) : 0;
}

static Reading reading_of(const ComparisonLog *log, const Goal *goal,
                          const Comparison *comparison) {
    if (comparison->kind == COMPARE_SWITCH) return (Reading){comparison->a, goal->base.b, true};
    if (comparison->kind != COMPARE_BYTES) return (Reading){comparison->a, comparison->b, true};
    if (comparison->equal) return (Reading){0, 0, true};
    /* Undoing what already matches is as bad as not getting here. */
    if (matched_so_far(log, goal, comparison) < goal->matched) return (Reading){.reached = false};
    return (Reading){read_part(log, goal, comparison->a, comparison->a_size),
                     read_part(log, goal, comparison->b, comparison->b_size), true};
}

static bool was_matched(const Solver *solver, uint64_t key, uint64_t value) {
    uint64_t bit = mix(key, value) % MATCH_BITS;
    return solver->matched[bit / 8] >> bit % 8 & 1;
}

static void note_match(Solver *solver, uint64_t key, uint64_t value) {
    uint64_t bit = mix(key, value) % MATCH_BITS;
    solver->matched[bit / 8] |= 1 << bit % 8;
}

void goal_close(Solver *solver, const Goal *goal, uint64_t value) {
    if (goal->comparison.kind != COMPARE_BYTES) note_match(solver, goal->comparison.key, value);
}

static uint64_t operand_value(const ComparisonLog *log, const Comparison *comparison,
                              uint64_t operand, size_t size) {
    if (comparison->kind != COMPARE_BYTES) return operand;
    return XXH3_64bits(log_operand(log, operand), size);
}

static void note_matches(Solver *solver) {
    const ComparisonLog *log = &solver->map->log;
    for (uint32_t i = 0; i < log_count(log); i++) {
        const Comparison *comparison = &log->entries[i];
        if (comparison->kind == COMPARE_SWITCH)
            note_match(solver, comparison->key, comparison->a);
        else if (comparison->equal)
            note_match(solver, comparison->key,
                       operand_value(log, comparison, comparison->b, comparison->b_size));
    }
}

static bool is_open(const Solver *solver, const Comparison *comparison) {
    const ComparisonLog *log = &solver->map->log;
    uint64_t key = comparison->key;
    if (comparison->kind == COMPARE_SWITCH) {
        size_t i = 0;
        while (i < comparison->b_size &&
               was_matched(solver, key, comparison_case(log, comparison, i)))
            i++;
        return i < comparison->b_size;
    }
    return !was_matched(solver, key,
                        operand_value(log, comparison, comparison->b, comparison->b_size)) &&
           (comparison->kind == COMPARE_CONSTANT ||
            !was_matched(solver, key,
                         operand_value(log, comparison, comparison->a, comparison->a_size)));
}

/* Takes the cases of a switch that no run has taken yet or, if there are none, any others. */
static void take_cases(Solver *solver, Goal *goal, const Comparison *comparison) {
    const ComparisonLog *log = &solver->map->log;
    size_t first = rng_below(solver->rng, comparison->b_size);
    for (size_t i = 0; i < comparison->b_size && goal->case_count < MOST_CASES; i++) {
        uint64_t value = comparison_case(log, comparison, (first + i) % comparison->b_size);
        if (value != comparison->a && !(goal->open && was_matched(solver, comparison->key, value)))
            goal->cases[goal->case_count++] = value;
    }
    goal->base.b = goal->case_count ? goal->cases[0] : comparison->a + 1;
}

static void add_goal(Solver *solver, const Comparison *comparison, bool recent, bool from_end) {
    const ComparisonLog *log = &solver->map->log;
    if (solver->goal_count == MOST_GOALS) return;
    Goal *goal = &solver->goals[solver->goal_count++];
    goal->from_end = from_end;
    goal->comparison = *comparison;
    goal->index = comparison - log->entries;
    goal->width = MIN(comparison->a_size, 8);
    goal->case_count = goal->source_count = goal->link_length = 0;
    goal->solved = false;
    goal->open = is_open(solver, comparison);
    goal->recent = recent;
    if (comparison->kind == COMPARE_SWITCH) take_cases(solver, goal, comparison);
    if (comparison->kind == COMPARE_BYTES) {
        choose_part(log, goal, comparison);
        bytes_move(goal->strings[0], log_operand(log, comparison->a), MAP_OPERAND_SIZE);
        bytes_move(goal->strings[1], log_operand(log, comparison->b), MAP_OPERAND_SIZE);
    }
    goal->base = reading_of(log, goal, comparison);
}

uint16_t *key_failures(Solver *solver, const Comparison *comparison) {
    return &solver->key_failures[solver->effort][comparison->key % FAILURE_COUNTERS];
}

static bool still_has_a_chance(Solver *solver, const Comparison *comparison) {
    uint16_t failures = *key_failures(solver, comparison);
    if (rng_below(solver->rng, failures + 1) >= GOAL_ATTEMPTS) return false;
    return solver->effort == SOLVE_THOROUGH ||
           rng_below(solver->rng, solver->site_failures[comparison->site] + 1) < SITE_ATTEMPTS;
}

/* A comparison near the end of a run is easy to reach again, so it is tried even if it has often
 * failed in other entries. */
static bool is_worth_a_try(Solver *solver, const Comparison *comparison, bool recent) {
    bool is_deadly = *key_failures(solver, comparison) >= FAILURES_PER_DEATH;
    if (recent && !is_deadly && (solver->effort == SOLVE_THOROUGH || is_open(solver, comparison)))
        return true;
    /* A log of only the guest's comparisons is short enough to try them all. */
    if (!is_deadly && !solver->map->run.logs_host) return true;
    return still_has_a_chance(solver, comparison) &&
           (recent || is_open(solver, comparison) || rng_one_in(solver->rng, CLOSED_GOAL_ODDS));
}

/* A guest's counters and bounds outnumber its words, which may lie far back in the run. */
static bool crowds_out_words(const Solver *solver, const Comparison *comparison) {
    return !solver->map->run.logs_host && comparison->kind != COMPARE_BYTES &&
           solver->goal_count >= MOST_GOALS / 2;
}

static void count_failure(uint16_t *failures) {
    *failures += *failures < FAILURES_PER_DEATH - 1;
}

void goals_collect(Solver *solver, bool continuing) {
    const ComparisonLog *log = &solver->map->log;
    uint8_t turns_taken[8 * MOST_GOALS] = {0};
    uint32_t count = log_count(log), oldest = continuing ? MIN(count, 4 * RUN_END) : count;
    solver->goal_count = 0;
    note_matches(solver);
    for (uint32_t age = 0; age < oldest && solver->goal_count < MOST_GOALS; age++) {
        const Comparison *comparison = log_at(log, count - 1 - age);
        uint8_t *taken = &turns_taken[comparison->key % sizeof turns_taken];
        if (comparison->equal || *taken == MOST_LOOP_GOALS || crowds_out_words(solver, comparison))
            continue;
        if (*taken >= LAST_LOOP_GOALS && !rng_one_in(solver->rng, comparison->turn + 1)) continue;
        ++*taken;
        if (!continuing && !is_worth_a_try(solver, comparison, age < RUN_END)) continue;
        if (is_wide(comparison)) add_goal(solver, comparison, age < RUN_END, true);
        add_goal(solver, comparison, age < RUN_END, false);
    }
}

void goals_count_as_failed(Solver *solver) {
    uint64_t sites_counted[4] = {0};
    for (const Goal *goal = solver->goals; goal < solver->goals + solver->goal_count; goal++) {
        uint16_t site = goal->comparison.site;
        count_failure(key_failures(solver, &goal->comparison));
        if (solver->effort == SOLVE_QUICK && !(sites_counted[site / 64 % 4] >> site % 64 & 1))
            count_failure(&solver->site_failures[site]);
        sites_counted[site / 64 % 4] |= 1ULL << site % 64;
    }
}

static bool is_same(const Comparison *a, const Comparison *b) {
    return a->key == b->key && a->turn == b->turn;
}

Reading goal_read(const Solver *solver, const Goal *goal) {
    const ComparisonLog *log = &solver->map->log;
    const Comparison *entries = log->entries;
    uint32_t count = log_count(log);
    if (goal->index < count && is_same(&entries[goal->index], &goal->comparison))
        return reading_of(log, goal, &entries[goal->index]);
    for (uint32_t i = count; i-- > 0;)
        if (is_same(&entries[i], &goal->comparison)) return reading_of(log, goal, &entries[i]);
    return (Reading){.reached = false};
}

void goals_read_all(const Solver *solver, Reading readings[MOST_GOALS]) {
    const ComparisonLog *log = &solver->map->log;
    /* Chains of goal numbers, counted from 1. */
    uint8_t first[BUCKETS] = {0}, next[MOST_GOALS];
    for (size_t i = 0; i < solver->goal_count; i++) {
        const Comparison *comparison = &solver->goals[i].comparison;
        uint8_t *head = &first[(comparison->key + comparison->turn) % BUCKETS];
        next[i] = *head;
        *head = i + 1;
        readings[i].reached = false;
    }
    for (uint32_t at = 0; at < log_count(log); at++) {
        const Comparison *comparison = &log->entries[at];
        for (size_t n = first[(comparison->key + comparison->turn) % BUCKETS]; n; n = next[n - 1])
            if (is_same(comparison, &solver->goals[n - 1].comparison))
                readings[n - 1] = reading_of(log, &solver->goals[n - 1], comparison);
    }
}

uint32_t matches_in_last_run(const Solver *solver) {
    const ComparisonLog *log = &solver->map->log;
    uint32_t matches = 0;
    for (uint32_t i = 0; i < log_count(log); i++) {
        const Comparison *comparison = &log->entries[i];
        matches += comparison->equal;
        if (comparison->kind == COMPARE_BYTES) matches += comparison_common_prefix(log, comparison);
        if (is_wide(comparison)) matches += matching_end(log, comparison);
    }
    return matches;
}
