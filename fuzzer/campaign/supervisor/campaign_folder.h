/* One supervisor's dealings with its campaign folder: what it takes from there at the start, what
 * it saves, and what it exchanges with the other writers. */
#pragma once

#include "fuzzer/campaign/findings/registry.h"
#include "fuzzer/campaign/storage/peers.h"
#include "fuzzer/campaign/storage/timeline.h"
#include "fuzzer/campaign/supervisor/campaign.h"

typedef struct {
    Campaign *campaign;
    Writer writer;
    Journal journal;
    Peers peers;
    Registry registry;
    Timeline timeline;
    Totals totals; /* of all writers, as last saved */
} CampaignFolder;

/* Starts the campaign's store and feed from the folder and the seeds. */
bool campaign_folder_open(CampaignFolder *folder, Campaign *campaign, Error *error);

/* Exchanges finds, and saves. `own` was counted before, so that no figure is ahead of the disk. */
bool campaign_folder_save(CampaignFolder *folder, Totals own, Error *error);

void campaign_folder_close(CampaignFolder *folder);
