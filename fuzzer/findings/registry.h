/* A campaign's findings: tells new from known, saves the new, and has each one triaged. */
#pragma once

#include "fuzzer/findings/triage.h"

typedef struct {
    Finding finding;
    bool ignored, is_new, awaits_triage;
    unsigned saves; /* in this run */
} KnownFinding;

typedef struct {
    Arena *arena;
    TriagePlan plan;
    ARRAY(KnownFinding *) known;
    size_t count, new_count; /* not ignored */
    bool has_timeout;

    KnownFinding *in_triage;
    pid_t triage_pid;
    int triage_lifeline;
} Registry;

/* Takes up the findings in the folder. With `recheck`, each is run again. */
bool registry_load(Registry *registry, bool recheck, Error *error);

bool registry_knows(const Registry *registry, const Identity *identity);

/* `finding` needs its failure, input, seconds and executions. `recorder` may be NULL. */
bool registry_add(Registry *registry, Finding finding, const Recorder *recorder, Error *error);

/* Collects the triage that has ended and starts the next. Returns whether one is under way. */
bool registry_tend(Registry *registry);

/* Stops the triage under way. The next run takes it up again. */
void registry_close(Registry *registry);
