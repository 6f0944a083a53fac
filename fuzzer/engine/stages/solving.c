#include "fuzzer/engine/stages/solving.h"

#include "fuzzer/engine/evaluate/evaluator.h"
#include "fuzzer/engine/mutate/custom_mutator.h"

enum {
    LEADER_WORK = 1 << 28,       /* in one turn */
    GUEST_LEADER_WORK = 1 << 23, /* under a heavy host, few comparisons need brute force */
    OTHER_WORK = 1 << 20,
    LEAST_WAIT = 32, /* mutants */
    URGENT_SOLVES = 3,
    SOLVER_DELAY = 4,
};

static uint64_t allowed_work(const Search *search) {
    if (!search_is_led_by(search, search->parent)) return OTHER_WORK;
    return search_follows_guest(search) ? GUEST_LEADER_WORK : LEADER_WORK;
}

AttemptResult solving_attempt(void *context, Bytes input, AttemptKind kind) {
    static const Watch watches[] = {[ATTEMPT_BLIND] = WATCH_NOTHING,
                                    [ATTEMPT_LOGGED] = WATCH_ONLY,
                                    [ATTEMPT_BEST] = WATCH_MUTANT};
    Search *search = context;
    if (!turn_goes_on(search) || search->work - search->turn_start > allowed_work(search))
        return ATTEMPT_REFUSED;
    uint64_t steps_forward = search->steps_forward;
    try_input(search, input, MAX(watches[kind], least_watch(search)), NULL);
    return search->steps_forward > steps_forward ? ATTEMPT_FOUND : ATTEMPT_DULL;
}

static bool is_at_frontier(const Search *search, const Entry *entry) {
    return (search_is_led_by(search, entry) || entry->lane == QUEUE_REJECTED) && !entry->overtaken;
}

/* Solving thoroughly costs about a run a byte, so it waits until mutation has had as many, and
 * much longer after each failure. STAGE_MUTATE: nothing is due. */
static Stage due_stage(const Search *search, const Entry *entry) {
    bool is_aside = search_follows_guest(search) && !search_is_led_by(search, entry);
    if (!entry->solves) return is_aside ? STAGE_SOLVE_AGAIN : STAGE_SOLVE_QUICKLY;
    uint64_t wait = LEAST_WAIT + MIN(entry->input.size, 1024);
    bool urgent =
        entry->solves <= (entry->has_heir ? 1 : URGENT_SOLVES) && is_at_frontier(search, entry);
    if (entry->mutants < MAX(wait, 2 * entry->solved_at) * (urgent ? 1 : SOLVER_DELAY))
        return STAGE_MUTATE;
    return urgent ? STAGE_SOLVE_THOROUGHLY : STAGE_SOLVE_AGAIN;
}

/* A guest takes few steps forward, and each is worth a quick look. */
static bool is_affordable(const Search *search, Stage stage) {
    return (stage == STAGE_SOLVE_QUICKLY && search_follows_guest(search)) ||
           stage_is_affordable(&search->stages, stage);
}

static bool solve_as(Search *search, Entry *entry, Stage stage) {
    uint64_t work = search->work, steps_forward = search->steps_forward;
    if (entry->deaths < MOST_DEATHS)
        solve(search->solver, entry, entry->solves ? SOLVE_THOROUGH : SOLVE_QUICK, &search->rng);
    bool found = search->steps_forward > steps_forward;
    stage_charge(&search->stages, stage, search->work - work, found);
    return found;
}

/* An interpreter may report only some of its guest's comparisons. */
static void solve_host_too(Search *search, Entry *entry) {
    if (!search->executor->ignores_host || !is_at_frontier(search, entry) ||
        !is_affordable(search, STAGE_SOLVE_HOST) || !turn_goes_on(search))
        return;
    search->executor->ignores_host = false;
    solve_as(search, entry, STAGE_SOLVE_HOST);
    search->executor->ignores_host = true;
}

void solve_if_due(Search *search, Entry *entry) {
    Stage stage = due_stage(search, entry);
    if (stage == STAGE_MUTATE || !is_affordable(search, stage) || custom_mutator_exists() ||
        !settings_use(search->settings, MECHANISM_SOLVE))
        return;
    if (!solve_as(search, entry, stage)) solve_host_too(search, entry);
    entry->solves++;
    entry->solved_at = entry->mutants;
    entry->deaths = 0;
}
