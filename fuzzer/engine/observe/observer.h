/* An observer turns what a run reported into the features of one domain. There is one for each
 * DOMAIN row in policy/domains.h, and it is defined in the file of that name in this folder. */
#pragma once

#include "fuzzer/engine/corpus/feature_set.h"
#include "instrument/mix.h"

/* The part of a run that an observer reads. It is not called for a run that lacks that part. */
typedef enum {
    READS_EVERY_RUN = 1,
    READS_NEW_MARKS = 2,   /* RunView.new_marks; a rejected run has none */
    READS_COMPARISONS = 4, /* the log of a run that was logged and accepted */
} ObserverInput;

typedef struct {
    ObserverInput reads;
    /* Offers the run's features. It is called even if its domain is off; offers are then refused.
     */
    void (*observe)(void *state, FeatureSet *features, const RunView *run);
    size_t state_size; /* `state` starts as this many zero bytes, and outlives a crash */
} Observer;

#define DECLARE_OBSERVER(id, name, ...) extern const Observer name##_observer;
FEEDBACK(DECLARE_OBSERVER, SKIP_ROW)

/* A name for the guest instruction of an LPC_STEP. */
static inline uint64_t step_place(const Mark *step) {
    return mix(step->unit, step->pc);
}

/* A name for the site and the value of any other annotation. */
static inline uint64_t mark_value_id(const RunView *run, const Mark *mark) {
    return mix(run->map->sites[mark->site % MAP_SITES].id, mark->value);
}
