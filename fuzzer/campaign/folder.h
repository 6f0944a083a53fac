/* One supervisor's dealings with its campaign folder: what it takes from there at the start, what
 * it saves, and what it exchanges with the other writers. */
#pragma once

#include "fuzzer/campaign/campaign.h"
#include "fuzzer/campaign/peers.h"
#include "fuzzer/campaign/timeline.h"
#include "fuzzer/findings/registry.h"

typedef struct {
    Campaign *campaign;
    Writer writer;
    Journal journal;
    Peers peers;
    Registry registry;
    Timeline timeline;
    Totals totals; /* of all writers, as last saved */
} Folder;

/* Starts the campaign's store and feed from the folder and the seeds. */
bool folder_open(Folder *folder, Campaign *campaign, Error *error);

/* Exchanges finds, and saves. `own` was counted before, so that no figure is ahead of the disk. */
bool folder_save(Folder *folder, Totals own, Error *error);

void folder_close(Folder *folder);
