/* The commands that lpcfuzz hands to the engine inside a target. Each returns the exit status. */
#pragma once

#include "fuzzer/engine/policy/settings.h"

int command_run(const Settings *settings);
int command_replay(const Settings *settings);
int command_minimize(const Settings *settings);
int command_merge(const Settings *settings);
