/* Meets a guest's comparison of words by trying each place that an operand could have come from.
 *
 * Copying trusts a few likely places, which fails in two cases. An empty operand could be anywhere.
 * And a word may have to change in two places at once: `name in table and name == "gold"` is met
 * only if the name and the table's key both become "gold". */
#include "fuzzer/engine/execute/comparison.h"
#include "fuzzer/engine/solve/internal.h"
#include "fuzzer/engine/syntax/lexeme.h"

/* Whether the last run compared the two words, which shows that an edit was in a field. */
static bool were_compared(const Solver *solver, Bytes one, Bytes other) {
    const ComparisonLog *log = &solver->map->log;
    for (uint32_t i = 0; i < log_count(log); i++) {
        const Comparison *comparison = log_at(log, i);
        if (comparison->kind != COMPARE_BYTES) continue;
        Bytes a = comparison_a(log, comparison), b = comparison_b(log, comparison);
        if ((bytes_equal(a, one) && bytes_equal(b, other)) ||
            (bytes_equal(a, other) && bytes_equal(b, one)))
            return true;
    }
    return false;
}

static bool is_solved_by_draft(Solver *solver, Goal *goal) {
    return reading_is_equal_strings(attempt_goal(solver, goal));
}

static bool write_at_each_place(Solver *solver, Goal *goal, Bytes seen, Bytes wanted) {
    Bytes text = input_bytes(&solver->base);
    size_t fields[MOST_PLACES], field_count = 0;
    for (size_t at = 0; at + seen.size <= text.size && solver->budget; at++) {
        if (!bytes_equal(bytes_slice(text, at, seen.size), seen)) continue;
        input_replace(draft_from_base(solver), at, seen.size, wanted);
        Reading reading = attempt_goal(solver, goal);
        if (reading_is_equal_strings(reading)) return true;
        if (reading.reached || field_count == MOST_PLACES || !were_compared(solver, seen, wanted))
            continue;
        for (size_t i = 0; i < field_count && fields[i] + seen.size <= at; i++) {
            Input *draft = draft_from_base(solver);
            input_replace(draft, at, seen.size, wanted);
            input_replace(draft, fields[i], seen.size, wanted);
            if (is_solved_by_draft(solver, goal)) return true;
        }
        fields[field_count++] = at;
    }
    return false;
}

void solve_by_placing(Solver *solver, Goal *goal) {
    Bytes text = input_bytes(&solver->base);
    if (!goal->comparison.by_guest || goal->comparison.kind != COMPARE_BYTES || !goal->open ||
        !goal->recent || text.size > LONGEST_PLACING_INPUT || looks_like_text(text))
        return;
    Bytes a = {goal->strings[0], MIN(goal->comparison.a_size, MAP_OPERAND_SIZE)};
    Bytes b = {goal->strings[1], MIN(goal->comparison.b_size, MAP_OPERAND_SIZE)};
    /* One byte is found by chance, or by a sweep. */
    if (b.size > 1 && write_at_each_place(solver, goal, a, b)) return;
    if (a.size > 1) write_at_each_place(solver, goal, b, a);
}
