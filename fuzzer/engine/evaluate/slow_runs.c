#include "fuzzer/engine/evaluate/slow_runs.h"

#include "fuzzer/base/rng.h"
#include "fuzzer/engine/policy/tuning.h"

#define NEVER_SLOW UINT64_MAX

void slow_runs_init(SlowRuns *slow, bool is_enabled) {
    *slow = (SlowRuns){is_enabled ? LEAST_SLOW_COST : NEVER_SLOW,
                       .mutants.due = is_enabled ? FIRST_SHORT_RUNS_WORK : 0};
}

/* The entries set the standard, and not the runs: most of those may end at the first check. */
void slow_runs_see_entry(SlowRuns *slow, const Entry *entry) {
    if (slow->least_cost == NEVER_SLOW) return;
    slow->magnitudes[bit_length(entry->outcome.cost)]++;
    uint64_t all = 0, cheaper = 0, middle = 0;
    for (size_t i = 0; i < COUNT_OF(slow->magnitudes); i++) all += slow->magnitudes[i];
    while (2 * (cheaper += slow->magnitudes[middle]) < all) middle++;
    slow->least_cost = MAX(LEAST_SLOW_COST, (uint64_t)SLOW_FACTOR << MIN(middle, 48));
}

static Bytes edit_of(Bytes parent, Bytes mutant) {
    Span change = bytes_difference(parent, mutant);
    return bytes_slice(mutant, change.begin, change.end - change.begin);
}

static bool holds_blamed_edit(const SlowRuns *slow, Bytes bytes) {
    for (size_t i = 0; i < MIN(slow->edit_count, SLOW_EDITS); i++)
        if (bytes_find(bytes, 0, (Bytes){slow->edits[i].bytes, slow->edits[i].size}) != SIZE_MAX)
            return true;
    return false;
}

/* An edit that holds a known one adds nothing, so the shortest stay and the rest give way. */
static void blame_edit(SlowRuns *slow, Bytes parent, Bytes mutant) {
    Bytes edit = edit_of(parent, mutant);
    if (!edit.size || edit.size > LONGEST_SLOW_EDIT || holds_blamed_edit(slow, edit)) return;
    SlowEdit *blamed = &slow->edits[slow->edit_count++ % SLOW_EDITS];
    blamed->size = edit.size;
    bytes_move(blamed->bytes, edit.data, edit.size);
}

static SlowShare *share_of(SlowRuns *slow, const Entry *parent, const RunView *run) {
    if (!is_slow(slow, run->cost)) return NULL;
    return is_slow(slow, parent->outcome.cost) ? &slow->entries : &slow->mutants;
}

/* A share that goes unused is saved up, but only so far. A run that was cut short is not charged,
 * or the full budget might never come back. */
void slow_runs_charge(SlowRuns *slow, const Entry *parent, const RunView *run, uint64_t now) {
    SlowShare *share = share_of(slow, parent, run);
    if (!share || run->was_cut_short) return;
    if (share == &slow->mutants && !run->faulted) blame_edit(slow, parent->input, run->input);
    uint64_t begun = now - run->work;
    share->due = MAX(share->due, begun - MIN(begun, SAVED_SLOW_WORK)) + run->work * SLOW_SHARE_ODDS;
}

void slow_runs_reward(SlowRuns *slow, const Entry *parent, const RunView *run) {
    SlowShare *share = share_of(slow, parent, run);
    if (share && !run->was_cut_short) share->due = 0;
}

/* A run that is cut short and finds something becomes a parent with more steps, so the budget grows
 * where longer runs pay. */
uint64_t slow_runs_step_budget(const SlowRuns *slow, const Entry *parent, uint64_t max_steps) {
    if (slow->keeps_steps || is_slow(slow, parent->outcome.cost)) return max_steps;
    uint64_t budget = MAX(parent->outcome.has_guessed_steps ? LEAST_GUESSED_STEPS : LEAST_STEPS,
                          STEPS_PER_PARENT_STEP * parent->outcome.steps);
    return max_steps ? MIN(budget, max_steps) : budget;
}

bool slow_runs_suspect(const SlowRuns *slow, const Entry *parent, Bytes mutant) {
    return slow->edit_count && !is_slow(slow, parent->outcome.cost) &&
           holds_blamed_edit(slow, edit_of(parent->input, mutant));
}
