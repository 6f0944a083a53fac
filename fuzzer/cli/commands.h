/* The commands that lpcfuzz carries out itself. Each returns the exit status. */
#pragma once

#include "fuzzer/base/files.h"
#include "fuzzer/cli/options.h"

int command_compare(Settings *settings);
int command_demo(Settings *settings);
int command_report(Settings *settings);
int command_status(Settings *settings);

/* lpcfuzz-out/NAME, after the target's file. */
Path default_campaign_folder(const Settings *settings);
