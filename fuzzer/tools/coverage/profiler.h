/* The target's side of lpcfuzz report. */
#pragma once

#include "fuzzer/engine/policy/settings.h"

/* The operands are a scratch folder, which gets the profile, and the corpus, which has the
 * campaign's findings beside it. Returns the status. */
int profiler_run(const Settings *settings);
