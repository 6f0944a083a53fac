/* How a writer was last started, in writers/NAME/command, so that its target can be run again.
 *
 * Paths and arguments are any bytes, so the file is not JSON: it holds NAME=VALUE words, each ended
 * by a zero byte. */
#pragma once

#include "fuzzer/base/files.h"
#include "fuzzer/engine/policy/settings.h"

typedef struct {
    const char *directory; /* where it ran; relative paths start there */
    const char *target;
    ARRAY(const char *) arguments; /* the target's */
    ARRAY(const char *) options;   /* NAME=VALUE, for option_apply */
} Invocation;

bool invocation_save(const Settings *settings, const char *path, const char *staging, Error *error);
bool invocation_read(Invocation *invocation, Arena *arena, const char *path, Error *error);
