/* Execute, judge, keep: what happens to every input, wherever it came from.
 *
 * This is all that a worker needs to replay or merge files. The search adds the making of inputs.
 * Both keep their state in the worker's arena, so it outlives a process that the target kills. */
#pragma once

#include "fuzzer/engine/corpus/corpus.h"
#include "fuzzer/engine/evaluate/slow_runs.h"
#include "fuzzer/engine/observe/background.h"

typedef struct {
    Arena *arena;
    const Settings *settings;
    const Policy *policy;
    Channel *channel;
    Executor *executor;
    Feedback *feedback;
    Corpus *corpus;

    Entry *parent; /* the entry that inputs are now being made from, or NULL */
    uint64_t work;
    uint64_t favored_finds;
    SlowRuns slow;
    Background background;

    bool repeats_failures; /* tell of a guest failure every time, and not only now and then */
    Table guest_hits;      /* see guest_hits.h */
    Table kept_seeds;      /* by the hash of the input */
    Input message;
} Evaluator;

Evaluator *evaluator_create(Arena *arena, const Settings *settings, Channel *channel,
                            Executor *executor);

/* Inputs are made from this entry from now on, and get the step budget that suits it. NULL for
 * inputs from outside. */
void evaluator_set_parent(Evaluator *evaluator, Entry *parent);

/* Returns the queues in which the run had new features that are not noise. The run may retire any
 * entry, so `input` must not be an entry's own. */
QueueSet evaluate(Evaluator *evaluator, Bytes input, Logging logging);

/* The two halves of evaluate, for a caller that must look at the run before it is judged. */
const RunView *evaluator_execute(Evaluator *evaluator, Bytes input, Logging logging);
QueueSet evaluator_judge(Evaluator *evaluator);

/* For a seed, a stored entry or another worker's find. */
Verdict evaluate_replayed(Evaluator *evaluator, Bytes input);

/* For a seed or a stored entry, if the channel says to keep seeds: it stays, whatever features it
 * has or loses. The same input is kept only once. */
void evaluate_and_keep(Evaluator *evaluator, Bytes input);

/* Keeps the last run's input for good, though it has no feature of its own. */
void evaluator_keep_as_seed(Evaluator *evaluator);

/* Publishes the worker's figures, for the supervisor to read. */
void evaluator_publish(Evaluator *evaluator);

/* What the harness gave to lpc_complete in the last run; empty if it did not call that. */
static inline Bytes evaluator_completed_input(const Evaluator *evaluator) {
    const CoverageMap *map = evaluator->executor->map;
    bool fits = map->run.has_advice &&
                map->advice.complete_size <= settings_mutant_len(evaluator->settings);
    return (Bytes){map->advice.complete, fits ? map->advice.complete_size : 0};
}
