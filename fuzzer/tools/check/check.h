/* lpcfuzz check, which runs inside the target. It fuzzes briefly, replays the entries in separate
 * processes, and says what would mislead a campaign. */
#pragma once

#include "fuzzer/engine/policy/settings.h"

/* Returns the exit status. */
int check_run(const Settings *settings);
