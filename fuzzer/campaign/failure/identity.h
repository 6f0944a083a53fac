/* Decides which failures are the same bug.
 *
 * The id is a hash of the kind of failure and of the function and line of the target's innermost
 * frame. More frames would split one bug by its callers. But a function that aborts or allocates
 * often does so on behalf of others, so for aborts and leaks its caller's name counts too. */
#pragma once

#include "fuzzer/campaign/failure/failure.h"

typedef struct {
    char id[32];
    char summary[MAP_TEXT + 512];
} Identity;

Identity identify(const Failure *failure);
