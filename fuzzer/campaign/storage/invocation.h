/* How a writer was last started, in writers/NAME/command, so that its target can be run again.
 *
 * Paths and arguments are any bytes, so the file is not JSON: it holds NAME=VALUE words, each ended
 * by a zero byte. */
#pragma once

#include "fuzzer/base/files.h"
#include "fuzzer/campaign/storage/source_names.h"
#include "fuzzer/engine/policy/settings.h"

typedef struct {
    const char *directory; /* where it ran; relative paths start there */
    const char *target;
    ARRAY(const char *) arguments; /* the target's */
    ARRAY(const char *) options;   /* NAME=VALUE, for option_apply */
    SourceNames sources;           /* the target's; none if they are not known */
} Invocation;

/* In the target. Warns first if the campaign in settings->out last ran another one. */
bool invocation_save(const Settings *settings, const char *path, const char *staging, Error *error);

/* Of the writer that started last in this campaign folder. */
bool invocation_read_latest(Invocation *invocation, Arena *arena, const char *root, Error *error);
