/* The list of a campaign's findings. It saves what the intake (see intake.h) gives it, and runs the
 * triage (see triage.h) of one finding at a time. */
#pragma once

#include "fuzzer/campaign/findings/triage.h"
#include "fuzzer/campaign/workers/worker.h"

typedef struct {
    Finding finding;
    bool ignored, is_new, awaits_triage, is_announced;
    bool awaits_recheck;  /* an earlier run stored it, and its triage in this one has not ended */
    bool is_urgent;       /* a hit is waiting for that */
    bool is_foreign;      /* another writer found it, and does its triage */
    bool merges_variants; /* as in its record, which may not be saved yet */
    unsigned saves;       /* in this run */
    uint64_t unsaved_hits;
    Finding *plain_hit; /* a later one that had no fault, and awaits triage */
    unsigned plain_hits;
} KnownFinding;

typedef struct {
    Finding finding;
    double since; /* by clock_now */
} HeldHit;

typedef struct {
    Arena *arena;
    TriagePlan plan;
    const char *writer;
    bool has_company; /* other writers were running at the start */
    ARRAY(KnownFinding *) known;
    ARRAY(HeldHit) held;     /* the intake's */
    size_t count, new_count; /* not ignored, closed or set apart */
    size_t new_nulls; /* of the new ones, those that use a null pointer right after a fault */
    bool has_timeout, has_overflowed;

    KnownFinding *in_triage;
    pid_t triage_pid;
    int triage_lifeline;
} Registry;

#define FOR_EACH_FINDING(name, registry)                                                           \
    for (KnownFinding **item_ = (registry)->known.items, *(name);                                  \
         item_ && item_ < (registry)->known.items + (registry)->known.count && ((name) = *item_);  \
         item_++)

static inline bool registry_is_open(const KnownFinding *known) {
    return !known->ignored && !finding_is_closed(&known->finding.record);
}

/* Whether it counts toward the exit status and the limit. */
static inline bool registry_counts(const KnownFinding *known) {
    return registry_is_open(known) && known->finding.record.identity.rank != RANK_SET_APART;
}

/* Loads the findings in the folder. With `recheck` they are queued for triage, except for those of
 * other writers if any of these is running. */
bool registry_load(Registry *registry, bool recheck, Error *error);

/* Loads a finding that another writer has made since. */
void registry_take_up(Registry *registry, const char *id);

/* Whether a finding that is not closed is at that place. */
bool registry_knows(const Registry *registry, const Identity *identity);

/* Copies the failure, the input and the worker's recent runs into the arena, unless they are there,
 * and notes the conditions. In these three, `worker` may be NULL. */
void registry_keep_evidence(Registry *registry, Finding *finding, const Worker *worker);
bool registry_add_finding(Registry *registry, Finding finding, const Worker *worker, Error *error);
bool registry_add_hit(Registry *registry, KnownFinding *known, Finding hit, const Worker *worker,
                      Error *error);

/* Gives the finding whose triage has ended, or NULL. With `at_once` it is ended now, and the next
 * run will repeat it. */
const KnownFinding *registry_collect_triage(Registry *registry, bool at_once);

/* Starts the next triage if none is under way. Returns whether one is now. */
bool registry_start_triage(Registry *registry);

/* Adds the hits since the last call to the findings' files. */
bool registry_save_hits(Registry *registry, Error *error);

/* Reads other writers' findings again, for the summary. */
void registry_reload_foreign(Registry *registry);
