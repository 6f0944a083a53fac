/* Decides which failures are the same bug.
 *
 * The id is a hash of the kind of failure and of the function and line of the target's innermost
 * frame. More frames would split one bug by its callers. But a function that aborts or allocates
 * often does so on behalf of others, so for aborts and leaks its caller's name counts too.
 *
 * A failed assertion names its own place, which no compiler can merge with another. Faults are no
 * part of the id, since many lead to one bug. */
#pragma once

#include "fuzzer/campaign/failure/failure.h"

typedef struct {
    char id[32];
    char id_by_stack[32]; /* of an assertion, as folders have it that keep no assertion's text */
    char summary[MAP_TEXT + 1024];
} Identity;

Identity identify(const Failure *failure);

/* Whether a hit is of the bug that was saved, perhaps under its id_by_stack. */
bool identity_matches(const Identity *saved, const Identity *hit);
