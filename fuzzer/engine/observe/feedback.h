/* Judges a run: shows it to every observer, and collects the features that are new. */
#pragma once

#include "fuzzer/engine/corpus/feature_set.h"
#include "fuzzer/engine/execute/executor.h"

typedef struct {
    Executor *executor;
    Classifier classifier;
    FeatureSet *features;
    void *observer_states[DOMAIN_COUNT];
    ExtraSlots *extra_slots;
    MarkHit *new_marks; /* with room for every slot */
    uint64_t known_edges, last_new_edge;
} Feedback;

Feedback *feedback_create(Arena *arena, const Settings *settings, Executor *executor);

/* Judges the executor's last run, and leaves the map clean for the next. The result is valid until
 * the next call, and the features in it are the caller's to give to an entry. */
const Novelty *feedback_judge(Feedback *feedback);

/* Call at the start of each process. It drops what start-up, or a run that died, left in the map.
 */
void feedback_recover(Feedback *feedback);

/* Switches the states that -flpc-auto reports on or off. Call before a turn, or a replayed input.
 */
void feedback_review_guesses(Feedback *feedback, bool replaying);
