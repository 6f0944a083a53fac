/* lpcfuzz check, which runs inside the target. It fuzzes briefly, replays the entries in separate
 * processes, and says what would mislead a campaign. Each function returns the exit status. */
#pragma once

#include "fuzzer/engine/policy/settings.h"

int check_run(const Settings *settings);

/* The internal command for which check_run starts the target again; see measure.h. */
int check_measure(const Settings *settings);
