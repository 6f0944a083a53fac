/* The ops domain: what a guest program does, wherever in the program it does it.
 *
 * Each feature is a product of two or three small things. One product of all of them would grow the
 * corpus far faster than it finds anything. */
#include "fuzzer/base/rng.h"
#include "fuzzer/engine/observe/observer.h"

static void see_step(FeatureSet *features, const MarkHit *hit) {
    const Mark *step = hit->mark;
    features_offer(features, mark_offer(QUEUE_OPS, hit),
                   mix3(step->previous_opcode, step->opcode, bit_length(step->value)));
}

static void observe(void *state, FeatureSet *features, const RunView *run) {
    (void)state;
    FOR_EACH_NEW_MARK (run) {
        const Mark *mark = hit->mark;
        if (mark->kind == MARK_STEP)
            see_step(features, hit);
        else if (mark->kind == MARK_TYPES)
            features_offer(features, mark_offer(QUEUE_OPS, hit), mark_value_id(run, mark));
        else if (mark->kind == MARK_REENTRY || mark->kind == MARK_FAULT_POINT)
            features_offer(features, mark_offer(QUEUE_CONTEXTS, hit), mark->value);
    }
}

const Observer ops_observer = {READS_NEW_MARKS, .observe = observe};
