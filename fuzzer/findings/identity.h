/* Decides which failures are the same bug.
 *
 * The id hashes the kind, the names of the target's top two frames and the line of the first. One
 * frame would merge all that fails in a shared helper; more would split a bug by its callers. */
#pragma once

#include "fuzzer/findings/failure.h"

typedef struct {
    char id[32];
    char summary[MAP_TEXT + 512];
} Identity;

Identity identify(const Failure *failure);
