/* Explains a target's speed from its time profile. */
#pragma once

#include "fuzzer/tools/check/facts.h"

typedef struct {
    /* A fixed word if the cause deserves a note even in a target that is not slow; else NULL. */
    const char *kind;
    Path text;
    const char *advice;
} Slowness;

Slowness slowness_explain(const Facts *facts);

/* What a blocked target waits for: a word for scripts, and a phrase. */
typedef struct {
    const char *word, *phrase;
} WaitName;

extern const WaitName wait_names[WAIT_KINDS];
