/* Decides which failures are the same bug.
 *
 * The id hashes the kind and the name and line of the target's top frame: more would split a bug by
 * its callers. But a function that aborts or allocates may do so for others, so there the name of
 * its caller counts too. */
#pragma once

#include "fuzzer/campaign/failure/failure.h"

typedef struct {
    char id[32];
    char summary[MAP_TEXT + 512];
} Identity;

Identity identify(const Failure *failure);
