/* Judges the facts (what is wrong, and what to do about it), and prints the result. */
#pragma once

#include "fuzzer/tools/check/facts.h"

typedef struct {
    bool is_problem;       /* otherwise it is a note, which a healthy target may get too */
    const char *kind;      /* a fixed word, for scripts */
    const SiteFacts *site; /* or NULL */
    const char *text, *advice;
} Diagnosis;

typedef struct {
    Arena *arena;
    ARRAY(Diagnosis) list;
    size_t problems;
    bool may_be_stuck; /* a note says why the search may have stalled */
} Diagnoses;

Diagnoses diagnose(const Facts *facts);

/* Whether enough probes reached the site to tell if it finds everything new. */
bool site_is_probed(const SiteFacts *site);

/* Print to standard output, for people or for scripts. */
void check_print_text(const Facts *facts, const Diagnoses *diagnoses);
void check_print_json(const Facts *facts, const Diagnoses *diagnoses);
