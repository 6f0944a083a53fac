/* Judges the facts: what is wrong, and what to do about it. */
#pragma once

#include "fuzzer/tools/check/facts.h"

typedef struct {
    bool is_problem;       /* else a note, which a healthy target may get too */
    const char *kind;      /* a fixed word, for scripts */
    const SiteFacts *site; /* or NULL */
    const char *text, *advice;
} Diagnosis;

typedef struct {
    Arena *arena;
    ARRAY(Diagnosis) list;
    size_t problems;
} Diagnoses;

Diagnoses diagnose(const Facts *facts);

/* Whether enough probes reached the site to tell if it finds everything new. */
bool site_is_probed(const SiteFacts *site);
