#include "fuzzer/engine/evaluate/evaluator.h"

#include "fuzzer/base/clock.h"
#include "fuzzer/base/hash.h"
#include "fuzzer/base/limits.h"
#include "fuzzer/engine/evaluate/guest_hits.h"

Evaluator *evaluator_create(Arena *arena, const Settings *settings, Channel *channel,
                            Executor *executor) {
    Feedback *feedback = feedback_create(arena, settings, executor);
    const Policy *policy = &feedback->classifier.policy;
    Evaluator *evaluator = ARENA_NEW(arena, Evaluator, 1);
    *evaluator = (Evaluator){
        arena,
        settings,
        policy,
        channel,
        executor,
        feedback,
        corpus_create(arena, settings, policy, channel),
        .message = arena_input(arena, channel_largest_message(settings->max_len)),
    };
    slow_runs_init(&evaluator->slow, settings_use(settings, MECHANISM_SLOW));
    return evaluator;
}

static void report_guest_failure(Evaluator *evaluator, const RunView *run) {
    uint64_t hits = evaluator->repeats_failures
                        ? 1
                        : guest_hits_count(&evaluator->guest_hits, evaluator->arena, run);
    if (!hits) return;
    GuestFailure failure = {clock_now(), evaluator->executor->recorder->executions, hits,
                            .trace = {0}};
    guest_trace_capture(&failure.trace, run->map);
    input_assign(&evaluator->message, BYTES_OF(failure));
    input_replace(&evaluator->message, sizeof failure, 0, run->input);
    channel_send(evaluator->channel, MESSAGE_GUEST_FAILURE, input_bytes(&evaluator->message));
    channel_wake_supervisor(evaluator->channel);
}

/* This changes the caller's input, because what is kept must be what ran. */
__attribute__((noinline)) static void make_ascii(Bytes input) {
    for (uint8_t *byte = (uint8_t *)input.data; byte < input.data + input.size; byte++) {
        uint8_t low = *byte & 0x7f;
        *byte = (low >= ' ' && low <= '~') || (low >= '\t' && low <= '\r') ? low : ' ';
    }
}

static void count_ending(volatile Endings *endings, const RunView *run) {
    if (run->faulted)
        endings->faulted++;
    else if (run->verdict == VERDICT_REJECTED)
        endings->rejected++;
    else if (run->has_error)
        endings->errors++;
    else if (run->verdict == VERDICT_ACCEPTED)
        endings->finished++;
}

void evaluator_set_parent(Evaluator *evaluator, Entry *parent) {
    Executor *executor = evaluator->executor;
    evaluator->parent = parent;
    executor->map->max_steps =
        parent && is_overdrawn(evaluator->slow.mutants, evaluator->work)
            ? slow_runs_step_budget(&evaluator->slow, parent, executor->max_steps)
            : executor->max_steps;
}

__attribute__((noinline)) static void charge_slow_run(Evaluator *evaluator, const RunView *run) {
    if (!evaluator->parent) return;
    slow_runs_charge(&evaluator->slow, evaluator->parent, run, evaluator->work);
    evaluator_set_parent(evaluator, evaluator->parent);
}

static inline const RunView *execute_and_charge(Evaluator *evaluator, Bytes input,
                                                Logging logging) {
    const RunView *run = execute(evaluator->executor, input, logging);
    evaluator->work += run->work;
    if (is_slow(&evaluator->slow, run->cost)) charge_slow_run(evaluator, run);
    return run;
}

/* A guest may report that its steps are spent as a failure. That is none under a short budget. */
__attribute__((noinline)) static void confirm_guest_failure(Evaluator *evaluator,
                                                            const RunView *run) {
    if (spent_short_budget(run->map, evaluator->executor->max_steps)) {
        evaluator->slow.keeps_steps = true;
        evaluator_set_parent(evaluator, evaluator->parent);
        executor_discard_run(evaluator->executor);
        execute_and_charge(evaluator, run->input, run->logging);
    }
    if (run->verdict == VERDICT_GUEST_FAILED) report_guest_failure(evaluator, run);
}

const RunView *evaluator_execute(Evaluator *evaluator, Bytes input, Logging logging) {
    if (evaluator->settings->only_ascii && !evaluator->channel->replaying) make_ascii(input);
    const RunView *run = execute_and_charge(evaluator, input, logging);
    if (run->verdict == VERDICT_GUEST_FAILED) confirm_guest_failure(evaluator, run);
    count_ending(&evaluator->channel->endings, run);
    return run;
}

static void report_full_memory(Evaluator *evaluator, FeatureSet *features) {
    for (Path text; feature_memory_take_warning(&features->memory, features->sites, &text);)
        channel_send(evaluator->channel, MESSAGE_MEMORY_FULL, bytes_of_text(text.text));
}

void evaluator_publish(Evaluator *evaluator) {
    FeatureSet *features = evaluator->feedback->features;
    report_full_memory(evaluator, features);
    while (features->to_report.count) {
        Source source = features->to_report.items[--features->to_report.count];
        NoisySiteReport report = {.domain = queue_rules[source.queue].domain};
        if (source.site != NO_SITE) report.site = features->sites[source.site];
        channel_send(evaluator->channel, MESSAGE_NOISY_SITE, BYTES_OF(report));
    }
    atomic_thread_fence(memory_order_release);
    evaluator->channel->input = evaluator->policy->input;
    evaluator->channel->coverage = features->coverage;
}

static Outcome outcome_of(Evaluator *evaluator, const RunView *run) {
    FaultPlan *faults = run->faulted ? ARENA_NEW(evaluator->arena, FaultPlan, 1) : NULL;
    if (faults) *faults = run_faults(run);
    const Run *counts = &run->map->run;
    return (Outcome){run->verdict, faults,       run->has_error, counts->has_guessed_steps,
                     run->cost,    counts->steps};
}

void evaluator_keep_as_seed(Evaluator *evaluator) {
    const RunView *run = &evaluator->executor->last_run;
    Outcome outcome = outcome_of(evaluator, run);
    slow_runs_see_entry(&evaluator->slow,
                        corpus_add(evaluator->corpus, run->input, outcome, (Novelty){0}, NULL));
}

/* Returns the queues of the new features that are not noise. */
__attribute__((noinline)) static QueueSet keep_find(Evaluator *evaluator, const RunView *run,
                                                    Novelty novelty) {
    Entry *parent = evaluator->parent;
    QueueSet queues = novelty.queues & ~QUEUE_BIT(QUEUE_NOISE),
             favored = evaluator->policy->favored;
    /* From an input that the verifier rejects, getting further through the verifier is progress. */
    if (parent && parent->outcome.verdict == VERDICT_REJECTED) favored |= QUEUE_BIT(QUEUE_REJECTED);
    evaluator->background.is_checked = false;
    evaluator->favored_finds += (queues & favored) != 0;
    if (parent && queues & favored) slow_runs_reward(&evaluator->slow, parent, run);

    if (parent && run->logging == LOG_ENTRY && run->verdict == parent->outcome.verdict &&
        run->faulted == !!parent->outcome.faults)
        entry_adopt_features(parent, &novelty);
    else if (parent)
        schedule_reward(evaluator->corpus->schedule, parent, queues);
    Bytes completed = evaluator_completed_input(evaluator);
    if (novelty.queues) {
        const Entry *entry = corpus_add(evaluator->corpus, completed.size ? completed : run->input,
                                        outcome_of(evaluator, run), novelty, parent);
        if (!parent || policy_favors(evaluator->policy, entry->queue))
            slow_runs_see_entry(&evaluator->slow, entry);
    }

    FeatureSet *features = evaluator->feedback->features;
    while (features->beaten.count)
        corpus_drop_features(evaluator->corpus, features->beaten.items[--features->beaten.count]);
    evaluator_publish(evaluator);
    return queues;
}

QueueSet evaluator_judge(Evaluator *evaluator) {
    const Novelty *novelty = feedback_judge(evaluator->feedback);
    return novelty->queues ? keep_find(evaluator, &evaluator->executor->last_run, *novelty) : 0;
}

QueueSet evaluate(Evaluator *evaluator, Bytes input, Logging logging) {
    evaluator_execute(evaluator, input, logging);
    return evaluator_judge(evaluator);
}

Verdict evaluate_replayed(Evaluator *evaluator, Bytes input) {
    FeatureSet *features = evaluator->feedback->features;
    evaluator->channel->replaying = features->replaying = true;
    evaluator->executor->heap.insist = true;
    feedback_review_guesses(evaluator->feedback, true);
    Logging logging = features_want(features, QUEUE_COMPARE) ? LOG_ENTRY : LOG_NOTHING;
    evaluate(evaluator, input, logging);
    evaluator->channel->replaying = features->replaying = false;
    return evaluator->executor->last_run.verdict;
}

void evaluate_and_keep(Evaluator *evaluator, Bytes input) {
    const Corpus *corpus = evaluator->corpus;
    const Entry *before = corpus->newest;
    evaluate_replayed(evaluator, input);
    if (!table_add(&evaluator->kept_seeds, evaluator->arena, XXH3_64bits(input.data, input.size)))
        return;
    if (corpus->newest == before) evaluator_keep_as_seed(evaluator);
    corpus->newest->is_kept = true;
}
