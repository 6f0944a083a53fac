/* `lpcfuzz run`: a campaign that keeps a folder, and goes on after a finding. */
#pragma once

#include "fuzzer/engine/policy/settings.h"

/* Returns the exit status. */
int campaign_run(const Settings *settings);
