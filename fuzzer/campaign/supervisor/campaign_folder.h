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
} Keeping;

/* Starts the campaign's store and feed from the folder and the seeds. */
bool keeping_open(Keeping *keeping, Campaign *campaign, Error *error);

/* Exchanges finds, and saves. `own` was counted before, so that no figure is ahead of the disk. */
bool keeping_save(Keeping *keeping, Totals own, Error *error);

void keeping_close(Keeping *keeping);
