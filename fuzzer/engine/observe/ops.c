/* The ops domain: what a guest does, wherever in its code it does it.
 *
 * Each feature is a product of two or three small things. One product of all of them would grow the
 * corpus far faster than it finds anything. */
#include "fuzzer/base/rng.h"
#include "fuzzer/engine/observe/observer.h"

/* In a fixed guest the pcs say nearly all, so its opcodes go to a queue with a small share. */
static QueueId queue_for_opcodes(const FeatureSet *features) {
    return features->policy->input == INPUT_PROGRAM ? QUEUE_OP_PAIRS : QUEUE_OPS;
}

static void see_step(FeatureSet *features, const MarkHit *hit) {
    const Mark *step = hit->mark;
    uint64_t magnitude = features->policy->input == INPUT_DATA ? bit_length(step->value) : 0;
    features_offer(features, mark_offer(queue_for_opcodes(features), hit),
                   mix3(step->previous_opcode, step->opcode, magnitude));
}

static void observe(void *state, FeatureSet *features, const RunView *run) {
    (void)state;
    FOR_EACH_NEW_MARK (run) {
        const Mark *mark = hit->mark;
        if (mark->kind == MARK_STEP)
            see_step(features, hit);
        else if (mark->kind == MARK_TYPES)
            features_offer(features, mark_offer(queue_for_opcodes(features), hit),
                           mark_value_id(run, mark));
        else if (mark->kind == MARK_REENTRY || mark->kind == MARK_FAULT_POINT)
            features_offer(features, mark_offer(QUEUE_CONTEXTS, hit), mark->value);
    }
}

const Observer ops_observer = {READS_NEW_MARKS, .observe = observe};
