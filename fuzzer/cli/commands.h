/* The commands that lpcfuzz carries out itself. Each returns the exit status. */
#pragma once

#include "fuzzer/base/files.h"
#include "fuzzer/campaign/totals.h"
#include "fuzzer/cli/options.h"
#include "fuzzer/findings/registry.h"

int command_compare(Settings *settings);
int command_demo(Settings *settings);
int command_status(Settings *settings);

/* lpcfuzz-out/NAME, after the target's file. */
Path default_campaign_folder(const Settings *settings);

/* What a campaign folder holds, read from outside. */
typedef struct {
    Totals totals;
    Registry registry;
} CampaignView;

bool campaign_view_read(CampaignView *view, const Settings *settings, const char *folder,
                        Error *error);
