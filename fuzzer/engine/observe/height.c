/* The height domain: the guest's greatest stack height, and each height at each pc. When the input
 * is the program, a pc means nothing, so the opcode takes its place. */
#include "fuzzer/engine/observe/observer.h"
#include "fuzzer/engine/policy/tuning.h"

static void observe(void *state, FeatureSet *features, const RunView *run) {
    (void)state;
    FOR_EACH_NEW_MARK (run) {
        uint64_t height = hit->mark->value;
        if (hit->mark->kind != MARK_STEP || !height) continue;
        Offer offer = mark_offer(QUEUE_HEIGHT, hit);
        if (features->policy->input == INPUT_DATA)
            features_offer(features, offer, mix(step_place(hit->mark), height));
        else if (height <= MOST_EXACT_HEIGHT)
            features_offer(features, mark_offer(QUEUE_OP_HEIGHTS, hit),
                           mix(hit->mark->opcode, height));
        features_offer_record(features, offer, 0, height);
    }
}

const Observer height_observer = {READS_NEW_MARKS, .observe = observe};
