/* What one run of the target reported, for the rest of the engine to read. */
#pragma once

#include "fuzzer/base/bytes.h"
#include "instrument/map.h"

typedef enum { VERDICT_ACCEPTED, VERDICT_REJECTED, VERDICT_GUEST_FAILED } Verdict;

/* Whether a run logs its comparisons, which is slow, and what the log may earn it. */
typedef enum {
    LOG_NOTHING,
    LOG_ONLY,
    LOG_MUTANT, /* it may beat the closest miss of a comparison that is already known */
    LOG_ENTRY,  /* it is an entry's own run, so it may also make a comparison known */
} Logging;

/* An annotation that fired in this run. */
typedef struct {
    const Mark *mark;
    uint64_t slot_key;
    uint32_t bucket; /* of how often it fired; see slot_bucket */
} MarkHit;

/* It is valid until the next run. */
typedef struct {
    Bytes input;
    Logging logging;
    Verdict verdict;
    bool has_error;     /* the input was accepted, but the guest did not run to its end */
    bool faulted;       /* a fault was injected, so the input alone may not do the same again */
    bool was_cut_short; /* it spent a step budget that was below the user's */
    uint64_t work;
    uint64_t cost; /* the part of the work that any run of this input would take */
    const CoverageMap *map;
    /* Filled in for observers: the marks that have not fired this often in any earlier run. */
    const MarkHit *new_marks;
    size_t new_mark_count;
} RunView;

/* The faults that happened, as a plan that follows them through changes to the input. */
static inline FaultPlan run_faults(const RunView *run) {
    FaultPlan plan = {.count = map_injected_count(run->map)};
    for (uint32_t i = 0; i < plan.count; i++)
        plan.faults[i] = run->map->faults.injected[i].by_context;
    return plan;
}

#define FOR_EACH_NEW_MARK(run)                                                                     \
    for (const MarkHit *hit = (run)->new_marks; hit < (run)->new_marks + (run)->new_mark_count;    \
         hit++)

/* One bit for each count up to 16, then one for each half of a power of two. */
static inline uint32_t slot_bucket(uint32_t count) {
    if (count <= 16) return 1U << (count - 1) % 32;
    unsigned magnitude = 31 - __builtin_clz(count);
    return 1U << MIN(31, 16 + 2 * (magnitude - 4) + (count >> (magnitude - 1) & 1));
}
