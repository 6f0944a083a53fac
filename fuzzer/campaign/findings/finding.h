/* One distinct bug: what is known of it, and its evidence. */
#pragma once

#include "fuzzer/base/files.h"
#include "fuzzer/campaign/failure/identity.h"
#include "fuzzer/engine/policy/settings.h"

#define REPRODUCTIONS(X)                                                                           \
    X(UNCHECKED, "unchecked", "It has not been run again yet.")                                    \
    X(ALONE, "reproduces", "It reproduces.")                                                       \
    X(AFTER_OTHERS, "needs-history",                                                               \
      "It does not reproduce alone, only after the earlier inputs in history/.")                   \
    X(NEVER, "not-reproduced",                                                                     \
      "It does not reproduce, alone or after the recent inputs in history/.")                      \
    X(NO_LONGER, "no-longer-reproduces", "It no longer reproduces with the present target.")       \
    X(OTHER_BUG, "changed", "Its input now fails in another way, which is a finding of its own.")

#define AS_REPRODUCTION(id, ...) REPRODUCES_##id,
typedef enum { REPRODUCTIONS(AS_REPRODUCTION) REPRODUCTION_COUNT } Reproduction;

extern const char *const reproduction_sentences[REPRODUCTION_COUNT];

/* One run of several in a process. */
typedef struct {
    Bytes input;
    FaultPlan faults; /* by name */
} SeriesRun;

typedef ARRAY(SeriesRun) Series;

/* Under which a finding was found. */
typedef struct {
    uint64_t max_steps, max_rss_mb;
    double timeout;
    uint64_t build; /* when the target's file was written, in nanoseconds; 0 if that is not known */
} Conditions;

Conditions conditions_now(const Settings *settings);

/* What finding.json says, apart from the details of the failure. */
typedef struct {
    Identity identity;
    FailureKind kind;
    Reproduction reproduction;
    double seconds; /* of the campaign, at the first hit */
    uint64_t executions;
    char writer[NAME_MAX + 1]; /* that found it */
    size_t first_size;         /* of the input, before it was minimized */
    FaultPlan faults;          /* by name, in the order in which they happen */
    bool is_null_at_fault;     /* see failure_is_null_at_fault */
    bool merges_variants;      /* see intake.h */
    uint64_t hits;
    Conditions conditions;
} FindingRecord;

static inline bool finding_is_closed(const FindingRecord *record) {
    return record->reproduction == REPRODUCES_NO_LONGER ||
           record->reproduction == REPRODUCES_OTHER_BUG;
}

static inline bool finding_has_history(const FindingRecord *record) {
    return record->reproduction == REPRODUCES_AFTER_OTHERS ||
           record->reproduction == REPRODUCES_NEVER;
}

typedef struct {
    FindingRecord record;
    const Failure *failure;
    Bytes input;
    Series history;     /* what ran before the input, oldest first */
    const char *output; /* the target's, or NULL */
    bool is_kept;       /* it points at copies, and not at a worker's memory */
} Finding;

typedef struct {
    const Settings *settings;
    Path root;    /* findings/ */
    Path staging; /* this process's own */
} FindingFolder;

/* Sets the failure, its rank, and what the record says of it apart from its identity. */
void finding_set_failure(Finding *finding, const Failure *failure);

Path finding_path(const FindingFolder *folder, const char *id, const char *name);
