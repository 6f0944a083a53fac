/* What the flags can ask for. A supervisor's modes return a status as wait would give it. */
#pragma once

#include <sys/wait.h>

#include "fuzzer/engine/execute/harness.h"
#include "fuzzer/frontends/libfuzzer/log.h"

int mode_fuzz(const Flags *flags, const CoverageMap *map);
int mode_merge(const Flags *flags, const CoverageMap *map);
int mode_minimize(const Flags *flags);
int mode_cleanse(const Flags *flags);

/* Each job is a fork of this process that calls `run_job`, which does not return. */
int mode_jobs(const Flags *flags, void (*run_job)(void));

/* This one runs in the target's own process, and ends it. */
_Noreturn void mode_replay(const Flags *flags, Harness harness);

/* Says that the user has asked to stop, and gives the status for it. */
int status_of_interruption(int number);

/* Says what went wrong, unless that was an interruption, and gives the status for it. */
int status_of_error(const Error *error);
