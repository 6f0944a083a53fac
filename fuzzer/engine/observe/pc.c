/* The pc domain: which guest instructions ran, by which way each was reached, and how often each
 * loop turned. */
#include "fuzzer/base/limits.h"
#include "fuzzer/engine/observe/observer.h"
#include "fuzzer/engine/policy/tuning.h"

/* A new way to a known place is only a weak feature, because it is usually a way out: to the error
 * exit, or back to the start. */
static void see_fixed_guest(FeatureSet *features, const MarkHit *hit) {
    uint64_t place = step_place(hit->mark), path = mix(place, hit->mark->previous_pc);
    features_offer(features, mark_offer(QUEUE_PC, hit), place);
    features_offer(features, mark_offer(QUEUE_PATHS, hit), path);
    if (hit->mark->loops && hit->bucket != slot_bucket(1))
        features_offer(features, counted_mark_offer(QUEUE_LOOPS, hit), mix(path, hit->bucket));
}

/* When the input is the program, a new pc shows only a longer program, so only its magnitude is a
 * feature. The first few pcs still count a little, in case this is a state machine after all. */
static void see_program(FeatureSet *features, const MarkHit *hit) {
    uint64_t place = step_place(hit->mark);
    features_offer(features, mark_offer(QUEUE_LOOPS, hit), slot_bucket(hit->mark->pc + 1));
    if (features->coverage.guest_pcs <= MOST_MACHINE_STATES &&
        !features_have(features, QUEUE_PC, place))
        features_offer(features, mark_offer(QUEUE_PATHS, hit), place);
}

static void observe(void *reached, FeatureSet *features, const RunView *run) {
    FOR_EACH_NEW_MARK (run) {
        if (hit->mark->kind != MARK_STEP) continue;
        if (!run->faulted && features->coverage.guest_pcs < LIMIT_COUNTED_PCS)
            features->coverage.guest_pcs +=
                key_set_add(reached, features->arena, step_place(hit->mark));
        (features->policy->input == INPUT_PROGRAM ? see_program : see_fixed_guest)(features, hit);
    }
}

const Observer pc_observer = {READS_NEW_MARKS, observe, sizeof(KeySet)};
