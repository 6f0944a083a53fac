/* Runs the solver's drafts, within its budget, and keeps those that may lead further. */
#include "fuzzer/engine/solve/internal.h"

Input *draft_from_base(Solver *solver) {
    input_assign(&solver->draft, input_bytes(&solver->base));
    return &solver->draft;
}

/* Pads with random bytes, so that each can be recognized when it turns up in a comparison. */
void input_pad(Input *input, size_t size, Rng *rng) {
    size = MIN(size, input->capacity);
    for (size_t at = input->size; at < size; at++) input->data[at] = 1 + rng_below(rng, 255);
    input->size = size;
}

AttemptResult run_input(Solver *solver, Bytes input, Logging logging) {
    if (!solver->budget) return ATTEMPT_REFUSED;
    AttemptResult result = solver->attempt(solver->context, input, logging);
    solver->budget = result == ATTEMPT_REFUSED ? 0 : solver->budget - 1;
    solver->found |= result == ATTEMPT_FOUND;
    return result;
}

bool run_draft(Solver *solver, Logging logging) {
    return run_input(solver, input_bytes(&solver->draft), logging) > ATTEMPT_SKIPPED;
}

void regain_goals(Solver *solver, Reading readings[MOST_GOALS]) {
    size_t last_lost = 0;
    while (last_lost < solver->goal_count && readings[last_lost].reached) last_lost++;
    if (last_lost == solver->goal_count) return;
    repair_begin(solver);
    while (!readings[last_lost].reached &&
           repair_next(solver, &solver->goals[last_lost], &readings[last_lost]))
        goals_read_all(solver, readings);
}

/* Returns the link with the longest run if `sign` is 1, and with the shortest if it is -1. */
static Link *extreme_link(Solver *solver, int sign) {
    Link *extreme = solver->links;
    for (Link *link = extreme; link < solver->links + solver->link_count; link++)
        if (sign * ((int64_t)link->length - (int64_t)extreme->length) > 0) extreme = link;
    return extreme;
}

/* A draft that runs longer than the base, or matches more, has made progress even if no feature
 * shows it. For example, a loop that checks a key has turned once more. */
static void consider_link(Solver *solver, Goal *goal, const Input *input, bool met) {
    uint64_t length = length_of_last_run(solver), base_length = solver->base_reach.length;
    if (length < base_length || (length <= goal->link_length && !goal->case_count)) return;
    if (length == base_length && !(met && matches_in_last_run(solver) > solver->base_reach.matches))
        return;
    goal->link_length = length;
    bool is_full = solver->link_count == MOST_WAITING_LINKS;
    Link *link = is_full ? extreme_link(solver, -1) : &solver->links[solver->link_count++];
    input_assign(&link->input, input_bytes(input));
    link->length = length;
    link->focus = bytes_difference(input_bytes(&solver->base), input_bytes(&solver->draft));
    solver->has_new_link = true;
}

bool follow_best_link(Solver *solver) {
    if (!solver->link_count) return false;
    Link *place = extreme_link(solver, 1), best = *place;
    *place = solver->links[--solver->link_count];
    solver->links[solver->link_count] = best;
    input_assign(&solver->base, input_bytes(&best.input));
    solver->focus = best.focus;
    return true;
}

/* Learns from the last run, which was of `input`. */
static void note_attempt(Solver *solver, Goal *goal, const Input *input, AttemptResult result,
                         Reading reading) {
    bool met = reading_is_met(reading);
    bool crossed = reading.reached && (reading.a < reading.b) != (goal->base.a < goal->base.b);
    if (met || (reading.reached && goal->case_count)) goal_close(solver, goal, reading.a);
    goal->solved |= met;
    if (result == ATTEMPT_FOUND)
        *key_failures(solver, &goal->comparison) = solver->site_failures[goal->comparison.site] = 0;
    else if ((met || crossed) && (goal->open || goal->recent))
        consider_link(solver, goal, input, met);
}

/* A goal that is met to no effect may lie before the checksum that its edit broke. */
static bool may_need_repair(Reading reading, AttemptResult result) {
    return !reading.reached || (reading_is_met(reading) && result != ATTEMPT_FOUND);
}

Reading attempt_goal(Solver *solver, Goal *goal) {
    solver->present = goal;
    AttemptResult result = run_input(solver, input_bytes(&solver->draft), LOG_ONLY);
    solver->present = NULL;
    if (result <= ATTEMPT_SKIPPED) return (Reading){.reached = false};
    Reading reading = goal_read(solver, goal);
    note_attempt(solver, goal, &solver->draft, result, reading);
    repair_begin(solver);
    for (Reading repaired = reading;
         may_need_repair(repaired, result) && repair_next(solver, goal, &repaired);) {
        result = solver->repairs.result;
        note_attempt(solver, goal, &solver->repairs.input, result, repaired);
        if (!reading_is_met(reading)) reading = repaired;
    }
    return reading;
}

/* If the new text has another size, what follows it is moved, which suits text formats. If the goal
 * is then no longer reached, the layout may be fixed, so the field is overwritten instead. */
Reading attempt_writing(Solver *solver, Goal *goal, Span place, Bytes text, bool is_digits) {
    size_t old_size = place.end - place.begin;
    input_replace(draft_from_base(solver), place.begin, old_size, text);
    Reading reading = attempt_goal(solver, goal);
    if (reading.reached || text.size == old_size || place.end >= solver->base.size) return reading;

    Input *draft = draft_from_base(solver);
    size_t spare = old_size - MIN(old_size, text.size);
    __builtin_memset(draft->data + place.begin, is_digits ? '0' : 0, old_size);
    input_replace(draft, place.begin + (is_digits ? spare : 0), text.size, text);
    return attempt_goal(solver, goal);
}

Reading attempt_number(Solver *solver, Goal *goal, Span place, uint64_t value, unsigned width,
                       Encoding encoding) {
    Spelling spelling = spell_number(value, width, encoding);
    return attempt_writing(solver, goal, place, spelling_bytes(&spelling), encoding >= DECIMAL);
}
