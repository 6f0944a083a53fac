/* Decides when an entry's comparisons are worth solving, and runs the solver's inputs. */
#include "fuzzer/engine/solve/solver.h"
#include "fuzzer/engine/stages/stage.h"

static AttemptResult attempt(void *stage_context, Bytes input, Logging logging) {
    StageContext *context = stage_context;
    Evaluator *evaluator = context->evaluator;
    bool is_favored = policy_favors(context->policy, evaluator->parent->queue);
    uint64_t allowed = is_favored ? context->policy->solver_work : OTHER_SOLVER_WORK;
    if (!turn_goes_on(context) || turn_work(context) > allowed) return ATTEMPT_REFUSED;
    if (skips_as_slow(context, input)) return ATTEMPT_SKIPPED;
    uint64_t finds = evaluator->favored_finds;
    evaluate(evaluator, input, MAX(logging, usual_logging(context)));
    return evaluator->favored_finds > finds ? ATTEMPT_FOUND : ATTEMPT_NOTHING_NEW;
}

static bool is_at_frontier(const Policy *policy, const Entry *entry) {
    return (policy_favors(policy, entry->queue) || entry->queue == QUEUE_REJECTED) &&
           !entry->is_superseded;
}

/* Every entry gets a quick try at once. A thorough try costs about a run for each byte, so it waits
 * until mutation has had as many, and twice as long after each try. WORK_MUTATE: nothing is due. */
static WorkKind due_work(const Policy *policy, const Entry *entry) {
    if (queue_rules[entry->queue].traits & EVEN) return WORK_MUTATE;
    bool is_hosts = policy->guest_comparisons_only && !policy_favors(policy, entry->queue);
    if (!entry->solves) return is_hosts ? WORK_SOLVE_AGAIN : WORK_SOLVE_QUICKLY;
    uint64_t wait = LEAST_SOLVER_WAIT + MIN(entry->input.size, MOST_SOLVER_WAIT);
    bool is_urgent = entry->solves <= (entry->has_favored_child ? 1 : URGENT_SOLVES) &&
                     is_at_frontier(policy, entry);
    if (entry->mutants < MAX(wait, 2 * entry->solved_at) * (is_urgent ? 1 : SOLVER_DELAY))
        return WORK_MUTATE;
    return is_urgent ? WORK_SOLVE_THOROUGHLY : WORK_SOLVE_AGAIN;
}

/* Under a heavy host few entries are favored, so each is worth its quick try. */
static bool is_affordable(const StageContext *context, WorkKind kind) {
    const double *work = context->shares.work;
    if (context->policy->is_source &&
        work[kind] > SOURCE_SOLVER_SHARE * (work[WORK_MUTATE] + STAGE_HEAD_START))
        return false;
    return (kind == WORK_SOLVE_QUICKLY && context->policy->guest_comparisons_only) ||
           work_is_affordable(&context->shares, kind);
}

/* Returns whether it found a favored entry. */
static bool solve_as(Solver *solver, StageContext *context, Entry *entry, WorkKind kind) {
    const Evaluator *evaluator = context->evaluator;
    uint64_t work = evaluator->work, finds = evaluator->favored_finds;
    if (!turn_goes_on(context)) return false;
    if (kind == WORK_SWEEP_NEXT_BYTE)
        solve_next_byte(solver, entry, &context->rng);
    else
        solve(solver, entry, entry->solves ? SOLVE_THOROUGH : SOLVE_QUICK, &context->rng);
    bool found = evaluator->favored_finds > finds;
    work_charge(&context->shares, kind, evaluator->work - work, found);
    return found;
}

/* A thorough try that fails costs ten times as much as this sweep, or more. If the two had one
 * share, a few failures at old entries would keep the sweep from the newest. */
static bool sweep_finds(Solver *solver, StageContext *context, Entry *entry) {
    if (entry->next_byte_swept || !settings_use(context->settings, MECHANISM_PROBE) ||
        !is_affordable(context, WORK_SWEEP_NEXT_BYTE))
        return false;
    entry->next_byte_swept = true;
    return solve_as(solver, context, entry, WORK_SWEEP_NEXT_BYTE);
}

/* An interpreter may report only some of its guest's comparisons. The rest are the host's. */
static void solve_guest_then_host(Solver *solver, StageContext *context, Entry *entry,
                                  WorkKind kind) {
    Executor *executor = context->evaluator->executor;
    if (solve_as(solver, context, entry, kind) || !executor->logs_guest_only ||
        !is_at_frontier(context->policy, entry) || !is_affordable(context, WORK_SOLVE_HOST))
        return;
    executor->logs_guest_only = false;
    solve_as(solver, context, entry, WORK_SOLVE_HOST);
    executor->logs_guest_only = context->policy->guest_comparisons_only;
}

static void run(void *solver, StageContext *context, Entry *entry) {
    WorkKind kind = due_work(context->policy, entry);
    if (!turn_goes_on(context) || kind == WORK_MUTATE) return;
    if (kind != WORK_SOLVE_THOROUGHLY || !sweep_finds(solver, context, entry)) {
        if (!is_affordable(context, kind)) return;
        solve_guest_then_host(solver, context, entry, kind);
    }
    entry->solves++;
    entry->solved_at = entry->mutants;
}

static void *create(StageContext *context) {
    const Evaluator *evaluator = context->evaluator;
    return solver_create(evaluator->arena, context->settings, evaluator->executor->map, attempt,
                         context);
}

static bool recover(void *solver) {
    solver_note_death(solver);
    return false;
}

const Stage solve_stage = {run, create, recover};
