/* The limits on a target's start-up: its constructors, and a harness's main and
 * LLVMFuzzerInitialize. No input is to blame for passing one, so that is an error and no finding.
 */
#pragma once

#include <sys/types.h>

#include "fuzzer/base/error.h"
#include "fuzzer/campaign/workers/stopwatch.h"
#include "fuzzer/engine/policy/settings.h"

#define START_UP_IN_WORDS "its start-up (constructors, main or LLVMFuzzerInitialize)"

/* Looks at a process that is starting. False if it has taken too long or holds too much memory. */
bool start_is_within_limits(const Settings *settings, pid_t pid, Stopwatch *watch, Error *error);

/* The same for memory alone, since a start-up may end between two looks. */
bool start_fits_in_memory(const Settings *settings, pid_t pid, Error *error);

/* For a start-up that no supervisor watches. A child does so until start_guard_end. If a limit is
 * passed, it prints why, and this process ends with STATUS_MISUSE. */
void start_guard_begin(const Settings *settings);
void start_guard_end(void);
