/* Runs a saved finding again, to confirm and minimize it, and brings its folder up to date.
 *
 * This can take seconds, so it is done in a process of its own while the campaign goes on. */
#pragma once

#include "fuzzer/campaign/findings/finding_folder.h"

/* What a stored input does in place of its old failure. */
typedef struct {
    Path input; /* empty if there is nothing to tell */
    Failure failure;
} OtherFailure;

typedef struct {
    FindingFolder folder;
    const char *scratch;
    const char *corpus;  /* searched for earlier inputs that a bug needs to have run */
    OtherFailure *other; /* in memory that the supervisor shares */
} TriagePlan;

/* `finding->failure` is NULL for a finding of an earlier run; its input is then read from disk. */
bool triage_finding(const TriagePlan *plan, Finding *finding, Error *error);

/* For a later hit, without faults, of a bug that is saved with some. It takes the saved one's place
 * if it reproduces alone. */
bool triage_plain_hit(const TriagePlan *plan, Finding *finding, Error *error);
