/* What the annotation inside PCRE2 shares with the harness. */
#pragma once

#include <stdint.h>

/* A run has only one pattern, so the unit is the matcher that is running it. */
typedef enum { BACKTRACKER, AUTOMATON } Matcher;

/* Set it before each run. At 0, matching ends with OUT_OF_STEPS. */
extern uint64_t match_steps_left;

/* PCRE2 keeps this code for its callers, so no limit of its own can be taken for ours. */
#define OUT_OF_STEPS PCRE2_ERROR_CALLOUT

void describe_opcodes(void);
