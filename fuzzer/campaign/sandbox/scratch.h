/* The one folder in which a sandboxed worker may write. Each worker has its own, and no input finds
 * there what an earlier one left. */
#pragma once

#include "fuzzer/base/files.h"
#include "fuzzer/engine/execute/executor.h"

/* Where a harness tells the supervisor which functions it has entered; see storage/functions.h. */
#define FUNCTIONS_LOG "functions.jsonl"

/* Takes a folder inside `parent`, for as long as this process lives, and empties it of all but the
 * function log. Returns a descriptor of it, or -1. */
int scratch_claim(const char *parent, Path *path, Error *error);

/* Call when the target has started. What the folder holds now stays. Whatever is added to it later
 * is removed before the next input. */
void scratch_keep_clean(Executor *executor);
