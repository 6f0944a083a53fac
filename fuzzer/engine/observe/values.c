/* The values domain: what LPC_SET, LPC_INC and LPC_STATE report, and what else happens in each
 * state. */
#include "fuzzer/engine/observe/observer.h"

/* A feature counts anew in each state. The state's site answers for that, so that a careless state
 * cannot get the annotations after it throttled. */
static void offer_in_state(FeatureSet *features, const Mark *mark, Offer offer, uint64_t feature) {
    offer.site = mark->state_site;
    if (mark->state) features_offer(features, offer, mix(feature, mark->state));
}

static void offer_value(FeatureSet *features, const Mark *mark, Offer offer, uint64_t feature) {
    features_offer(features, offer, feature);
    offer_in_state(features, mark, offer, feature);
}

static void see_mark(FeatureSet *features, const MarkHit *hit, uint64_t feature) {
    const Mark *mark = hit->mark;
    Offer value = mark_offer(QUEUE_VALUES, hit), variant = mark_offer(QUEUE_VARIANTS, hit);
    if (mark->kind == MARK_INC && hit->bucket != slot_bucket(1))
        offer_value(features, mark, counted_mark_offer(QUEUE_VARIANTS, hit),
                    mix(feature, hit->bucket));
    if (mark->kind == MARK_INC || mark->kind == MARK_SET) {
        offer_value(features, mark, value, feature);
    } else if (mark->kind == MARK_STATE) {
        features_offer(features, value, feature);
        offer_in_state(features, mark, variant, feature);
    } else if (mark->kind == MARK_STATE_EDGE) {
        offer_in_state(features, mark, variant, mix(mark->value, 0));
    } else if (mark->kind == MARK_STEP && features->policy->input == INPUT_DATA &&
               features_want(features, QUEUE_PC)) {
        offer_in_state(features, mark, value, step_place(mark));
        offer_in_state(features, mark, variant, mix(step_place(mark), mark->previous_pc));
    }
}

static void observe(void *state, FeatureSet *features, const RunView *run) {
    (void)state;
    FOR_EACH_NEW_MARK (run)
        if (hit->mark->kind != MARK_STEP || hit->mark->state)
            see_mark(features, hit, mark_value_id(run, hit->mark));
}

const Observer values_observer = {READS_NEW_MARKS, .observe = observe};
