#include "fuzzer/engine/observe/feedback.h"

#include "fuzzer/engine/observe/observer.h"
#include "fuzzer/engine/policy/tuning.h"
#include "fuzzer/engine/syntax/lexeme.h"
#include "instrument/extra_slots.h"

#define AS_OBSERVER(id, name, ...) &name##_observer,
static const Observer *const observers[DOMAIN_COUNT] = {FEEDBACK(AS_OBSERVER, SKIP_ROW)};

static void apply_policy(Feedback *feedback) {
    const Policy *policy = &feedback->classifier.policy;
    feedback->executor->logs_guest_only = policy->guest_comparisons_only;
    feedback->executor->map->input_is_program = policy->input == INPUT_PROGRAM;
}

Feedback *feedback_create(Arena *arena, const Settings *settings, Executor *executor) {
    Feedback *feedback = ARENA_NEW(arena, Feedback, 1);
    feedback->executor = executor;
    feedback->extra_slots = ARENA_NEW(arena, ExtraSlots, 1);
    feedback->new_marks = ARENA_NEW(arena, MarkHit, MAP_SLOTS + MAP_EXTRA_SLOTS);
    classifier_init(&feedback->classifier, arena, settings);
    feedback->features =
        features_create(arena, settings, &feedback->classifier.policy, executor->map->sites);
    for (Domain domain = 0; domain < DOMAIN_COUNT; domain++)
        feedback->observer_states[domain] = arena_alloc(arena, observers[domain]->state_size);
    return feedback;
}

/* These are so many that a corpus would soon consist of programs with errors. */
static bool waits_for_finish(const Mark *mark) {
    return mark->kind == MARK_STEP || mark->kind == MARK_TYPES || mark->kind == MARK_FAULT_POINT;
}

/* Most marks fire just as they did in earlier runs. Each slot remembers the counts at which it has
 * been judged, so the observers see only the rest. Two sorts of mark must be judged every time: a
 * maximum, whose rank is no part of its slot, and any mark of a provisional run. Returns the new
 * end of the list that ended at `hit`. */
static inline MarkHit *collect_if_new(const Feedback *feedback, const RunView *run, Slot *slot,
                                      const Mark *mark, MarkHit *hit) {
    uint32_t bucket = slot_bucket(slot->count);
    slot->count = 0;
    if (slot->judged & bucket || run->verdict == VERDICT_REJECTED) return hit;
    if (run->has_error && feedback->classifier.policy.avoids_errors && waits_for_finish(mark))
        return hit;
    if (mark->kind != MARK_MAX && !feedback->features->provisional) slot->judged |= bucket;
    if (!mark->muted) *hit++ = (MarkHit){mark, slot->key, bucket};
    return hit;
}

static void collect_new_marks(Feedback *feedback, CoverageMap *map, RunView *run) {
    MarkHit *hit = feedback->new_marks;
    uint32_t own = map_touched_count(map), all = map_hit_count(map);
    for (uint32_t i = 0; i < own; i++)
        hit = collect_if_new(feedback, run, &map->slots[map->touched[i]],
                             &map->marks[map->touched[i]], hit);
    for (uint32_t i = own; i < all; i++) {
        uint32_t index = map_hit_index(map, i);
        hit = collect_if_new(feedback, run, map_slot(map, index), map_mark(map, index), hit);
    }
    map->run.touched = 0;
    map->run.has_extra_slots = false;
    run->new_marks = feedback->new_marks;
    run->new_mark_count = hit - feedback->new_marks;
}

static void reset_slots(Feedback *feedback) {
    executor_reset_slots(feedback->executor);
    extra_slots_reset();
}

/* Returns whether the policy has changed. */
static bool classify_target(Feedback *feedback, const RunView *run, ObserverInput present) {
    Classifier *classifier = &feedback->classifier;
    bool counts_units = run->map->run.has_guessed_steps && !feedback->features->replaying;
    FOR_EACH_NEW_MARK (run) {
        if (hit->mark->kind != MARK_STEP) continue;
        classifier_see_step(classifier, hit->mark);
        if (counts_units)
            classifier_see_guessed_step(classifier, hit->mark, feedback->features->now);
    }
    if (feedback->features->novelty.queues && run->verdict == VERDICT_ACCEPTED && run->input.size)
        classifier_see_find(classifier, looks_like_text(run->input));
    if (run->has_error) classifier_see_error(classifier);
    if (present & READS_COMPARISONS && !run->map->edges_are_extensions)
        classifier_see_logged_run(classifier, &run->map->run);
    if (!classifier_review(classifier, feedback->features->replaying)) return false;
    apply_policy(feedback);
    return true;
}

/* The lexers and state machines that -flpc-auto guesses at are many, and most tell nothing that
 * edges do not. So they count only while edges have stalled, and in a target that has shown no
 * guest. A stored corpus may have been kept for them. */
void feedback_review_guesses(Feedback *feedback, bool replaying) {
    const FeatureSet *features = feedback->features;
    if (features->coverage.edges != feedback->known_edges) feedback->last_new_edge = features->now;
    feedback->known_edges = features->coverage.edges;
    uint64_t patience = STALL_RUNS + STALL_RUNS_PER_EDGE * feedback->known_edges;
    feedback->executor->map->wants_guessed_states =
        features_want(features, QUEUE_VALUES) && !features->coverage.guest_pcs &&
        (replaying || features->now - feedback->last_new_edge > patience);
}

const Novelty *feedback_judge(Feedback *feedback) {
    FeatureSet *features = feedback->features;
    RunView *run = &feedback->executor->last_run;
    features->now++;
    features->novelty.queues = 0;
    features->input_size = run->input.size;
    features->provisional = run->verdict == VERDICT_GUEST_FAILED || run->faulted;

    collect_new_marks(feedback, feedback->executor->map, run);
    ObserverInput present =
        READS_EVERY_RUN | (run->new_mark_count ? READS_NEW_MARKS : 0) |
        (run->logging && run->verdict == VERDICT_ACCEPTED && !run->faulted ? READS_COMPARISONS : 0);
    for (Domain domain = 0; domain < DOMAIN_COUNT; domain++)
        if (observers[domain]->reads & present)
            observers[domain]->observe(feedback->observer_states[domain], features, run);
    if (features->novelty.queues) features_end_run(features);

    /* After a change of policy or the end of a throttle's sleep, known marks may be worth more. */
    if (((present != READS_EVERY_RUN || features->novelty.queues) &&
         classify_target(feedback, run, present)) ||
        (features->next_wake && features_check_wakes(features)) ||
        features->now % RUNS_PER_SLOT_RESET == 0)
        reset_slots(feedback);
    return &features->novelty;
}

void feedback_recover(Feedback *feedback) {
    CoverageMap *map = feedback->executor->map;
    map->extra = feedback->extra_slots;
    map->extra_seal = ~(uintptr_t)map->extra;
    if (map->run.touched) reset_slots(feedback);
    executor_discard_run(feedback->executor);
    feedback->features->replaying = false;
    apply_policy(feedback);
}
