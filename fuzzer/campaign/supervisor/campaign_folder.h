/* Connects a running campaign to its folder: loads the folder at the start, saves to it, and
 * exchanges new inputs and findings with the other supervisors that share it. */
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

/* Fills in the counts of entries and findings, and offers this writer's figures to the timeline. */
void campaign_folder_note(CampaignFolder *folder, Totals *own, bool always);

/* Reads the other writers' news, and saves inputs and figures. The caller counts `own` first, so
 * that no saved figure includes an input that is not yet on the disk. */
bool campaign_folder_save(CampaignFolder *folder, Totals own, Error *error);
