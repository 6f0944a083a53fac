/* The commands that run given inputs and keep no campaign. Each returns the exit status. */
#pragma once

#include "fuzzer/settings.h"

int errand_replay(const Settings *settings);
int errand_minimize(const Settings *settings);
int errand_merge(const Settings *settings);
