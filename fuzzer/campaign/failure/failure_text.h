/* Describes a failure in words, ready to paste into a bug report. */
#pragma once

#include <stdio.h>

#include "fuzzer/campaign/failure/failure.h"
#include "fuzzer/engine/policy/settings.h"

/* The faults, the guest's last steps and the host's stack. */
void failure_print_details(FILE *out, const Failure *failure);

/* A shell command that replays `path` with the limits of these settings. */
void replay_command_print(FILE *out, const Settings *settings, const char *path);
