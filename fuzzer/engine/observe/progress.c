/* The progress domain: the best value of each LPC_MAX and LPC_MIN, overall and in each state. */
#include "fuzzer/engine/observe/observer.h"

static void observe(void *state, FeatureSet *features, const RunView *run) {
    (void)state;
    FOR_EACH_NEW_MARK (run) {
        const Mark *mark = hit->mark;
        if (mark->kind != MARK_MAX) continue;
        uint64_t feature = mark_value_id(run, mark);
        Offer offer = {QUEUE_PROGRESS, mark->site, {hit->slot_key, mark->rank, IN_RANK}};
        features_offer_record(features, offer, feature, mark->rank);
        offer.site = mark->state_site;
        if (mark->state)
            features_offer_record(features, offer, mix(feature, mark->state), mark->rank);
    }
}

const Observer progress_observer = {READS_NEW_MARKS, .observe = observe};
