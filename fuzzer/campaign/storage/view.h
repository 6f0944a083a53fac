/* A campaign folder as seen from outside, running or not. Nothing here writes to it. */
#pragma once

#include "fuzzer/campaign/findings/registry.h"
#include "fuzzer/campaign/storage/invocation.h"
#include "fuzzer/campaign/storage/timeline.h"
#include "fuzzer/campaign/storage/writer.h"

typedef struct {
    Arena *arena;
    Path root;
    Totals totals; /* of all writers */
    Registry registry;
    Warnings warnings;
} CampaignView;

bool campaign_view_read(CampaignView *view, const Settings *settings, const char *folder,
                        Error *error);

/* Of all writers together. It is empty if none kept one. */
Timeline campaign_view_timeline(const CampaignView *view);

/* The latest of any writer. */
bool campaign_view_invocation(const CampaignView *view, Invocation *invocation, Error *error);
