/* A stage makes inputs from one entry, and has them evaluated. In each turn, the scheduled entry
 * goes through the stages of the table below, in order. */
#pragma once

#include "fuzzer/engine/evaluate/evaluator.h"
#include "fuzzer/engine/mutate/mutator.h"
#include "fuzzer/engine/policy/tuning.h"
#include "fuzzer/engine/stages/work_shares.h"

typedef enum {
    NEEDS_NOTHING = 0,
    NEEDS_FEEDBACK = 1,  /* it is left out under --feedback none */
    NEEDS_RAW_BYTES = 2, /* it is left out if every input must come from a custom mutator */
} StageNeeds;

/* A row's stage is NAME_stage, defined in engine/stages/NAME.c. `mutate` stays the last.
 *
 *    name, the mechanism that --without switches it off with, what it needs */
#define STAGES(X)                                                                                  \
    X(trim, MECHANISM_TRIM, NEEDS_RAW_BYTES)                                                       \
    X(rename, MECHANISM_NAMES, NEEDS_RAW_BYTES)                                                    \
    X(dry_run, ALWAYS, NEEDS_FEEDBACK)                                                             \
    X(fields, MECHANISM_FIELDS, NEEDS_FEEDBACK | NEEDS_RAW_BYTES)                                  \
    X(solve, MECHANISM_SOLVE, NEEDS_FEEDBACK | NEEDS_RAW_BYTES)                                    \
    X(nest, MECHANISM_NEST, NEEDS_FEEDBACK | NEEDS_RAW_BYTES)                                      \
    X(pair, MECHANISM_SPLICE, NEEDS_RAW_BYTES)                                                     \
    X(faults, ALWAYS, NEEDS_NOTHING)                                                               \
    X(mutate, ALWAYS, NEEDS_NOTHING)

/* What the stages share. */
typedef struct {
    const Settings *settings;
    const Policy *policy;
    Evaluator *evaluator;
    Mutator *mutator;
    Rng rng;
    Input draft; /* where a stage makes its next input */
    WorkShares shares;
    uint64_t turn_start, mutation_start; /* the evaluator's work at those moments */
} StageContext;

typedef struct {
    void (*run)(void *state, StageContext *context, Entry *entry);
    /* Optional: makes `state` in the evaluator's arena, before the target starts. */
    void *(*create)(StageContext *context);
    /* Optional: called at the start of each process. The last one may have died in `run`. Returns
     * true if the stage will not cause that death again, so that the entry is not to blame. */
    bool (*recover)(void *state);
} Stage;

#define DECLARE_STAGE(name, ...) extern const Stage name##_stage;
STAGES(DECLARE_STAGE)

static inline bool search_is_over(const StageContext *context) {
    const Evaluator *evaluator = context->evaluator;
    return evaluator->executor->recorder->executions >= evaluator->channel->run_limit ||
           has_abandoned_run ||
           atomic_load_explicit(&evaluator->channel->stop, memory_order_relaxed);
}

/* A campaign of no runs is one that only takes in its seeds, however many runs that takes. */
static inline bool seeding_is_over(const StageContext *context) {
    return context->settings->runs ? search_is_over(context) : context->evaluator->channel->stop;
}

/* A stage must ask this before each run, since any run may retire the entry and free its input. */
static inline bool turn_goes_on(const StageContext *context) {
    return !context->evaluator->parent->retired && !search_is_over(context);
}

static inline uint64_t turn_work(const StageContext *context) {
    return context->evaluator->work - context->turn_start;
}

/* The most work for trimming or for mutating in one turn. If the target is slow on every input, it
 * is that of a short turn of average runs. */
static inline uint64_t stage_work_limit(const StageContext *context) {
    const Evaluator *evaluator = context->evaluator;
    uint64_t average = evaluator->work / (evaluator->executor->recorder->executions + 1);
    return MAX(MOST_TURN_WORK, SHORTEST_TURN * average);
}

/* Whether the last run can stand for the entry's. One that the harness had to complete cannot. */
static inline bool ended_as(const Evaluator *evaluator, const Entry *entry) {
    const RunView *run = &evaluator->executor->last_run;
    return run->verdict == entry->outcome.verdict && run->has_error <= entry->outcome.has_error &&
           run->faulted == !!entry->outcome.faults && !evaluator_completed_input(evaluator).size;
}

/* Whether to leave out an input that is likely to be slow. That counts as a little work, so that
 * the share of slow runs recovers even if every input is left out. */
static inline bool skips_as_slow(StageContext *context, Bytes input) {
    Evaluator *evaluator = context->evaluator;
    bool skips = is_overdrawn(evaluator->slow.mutants, evaluator->work) &&
                 slow_runs_suspect(&evaluator->slow, evaluator->parent, input);
    evaluator->work += skips ? WORK_PER_RUN : 0;
    return skips;
}

/* How a run is logged when its stage has no use for the log. */
static inline Logging usual_logging(const StageContext *context) {
    return context->evaluator->executor->logs_guest_only ? LOG_ONLY : LOG_NOTHING;
}

/* Starts the draft as a copy of these bytes. */
static inline Input *draft_from(StageContext *context, Bytes input) {
    input_assign(&context->draft, input);
    return &context->draft;
}

/* Runs the draft, and keeps it if it is new. */
static inline QueueSet evaluate_draft(StageContext *context) {
    return evaluate(context->evaluator, input_bytes(&context->draft), usual_logging(context));
}
