/* The list of a campaign's findings. It tells a new failure from a known one, saves the new, and
 * starts the triage (see triage.h) of one finding at a time. */
#pragma once

#include "fuzzer/campaign/findings/triage.h"

typedef struct {
    Finding finding;
    bool ignored, is_new, awaits_triage, is_announced;
    bool is_foreign;    /* another writer found it, and does its triage */
    unsigned saves;     /* in this run */
    Finding *plain_hit; /* a later one that had no fault, and awaits triage */
    unsigned plain_hits;
} KnownFinding;

typedef struct {
    Arena *arena;
    TriagePlan plan;
    const char *writer;
    bool has_company; /* other writers were running at the start */
    ARRAY(KnownFinding *) known;
    size_t count, new_count; /* not ignored */
    size_t new_nulls; /* of the new ones, those that use a null pointer right after a fault */
    bool has_timeout;

    KnownFinding *in_triage;
    pid_t triage_pid;
    int triage_lifeline;
} Registry;

/* Loads the findings in the folder. With `recheck` they are queued for triage, except for those of
 * other writers if any of these is running. */
bool registry_load(Registry *registry, bool recheck, Error *error);

/* Loads a finding that another writer has made since. */
void registry_take_up(Registry *registry, const char *id);

bool registry_knows(const Registry *registry, const Identity *identity);

/* `finding` needs its failure, input, seconds and executions. `recorder` may be NULL. */
bool registry_add(Registry *registry, Finding finding, const Recorder *recorder, Error *error);

/* Collects the triage that has ended and starts the next. Returns whether one is under way. */
bool registry_tend(Registry *registry);

/* Stops the triage under way, which the next run will repeat, and reloads other writers'
 * findings. */
void registry_close(Registry *registry);
