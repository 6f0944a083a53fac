/* A finding in words, ready to paste into a bug report. */
#pragma once

#include <stdio.h>

#include "fuzzer/campaign/findings/finding.h"

/* report.txt, for the caller to free. */
char *finding_text(const FindingFolder *folder, const Finding *finding);

/* The guest's last steps and the host's stack. */
void failure_print_details(FILE *out, const Failure *failure);

/* A shell command that replays `path` with the limits of these settings. */
void replay_command_print(FILE *out, const Settings *settings, const char *path);
