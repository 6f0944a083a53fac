/* The ops domain: which opcode followed which, and at what magnitude of stack height. Exact heights
 * here would grow the corpus far faster than they find anything. */
#include "fuzzer/base/rng.h"
#include "fuzzer/engine/observe/observer.h"

static void observe(void *state, FeatureSet *features, const RunView *run) {
    (void)state;
    FOR_EACH_NEW_MARK (run) {
        const Mark *step = hit->mark;
        if (step->kind == MARK_STEP)
            features_offer(features, mark_offer(QUEUE_OPS, hit),
                           mix3(step->previous_opcode, step->opcode, bit_length(step->value)));
    }
}

const Observer ops_observer = {READS_NEW_MARKS, .observe = observe};
