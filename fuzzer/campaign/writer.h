/* One supervisor's own part of a campaign folder, writers/NAME/. All that changes is there, so that
 * several supervisors can share the rest. */
#pragma once

#include "fuzzer/base/files.h"
#include "fuzzer/campaign/totals.h"

typedef struct {
    Path root;    /* the campaign's, absolute */
    Path folder;  /* this writer's */
    Path scratch; /* emptied at the start and at the end */
    Path staging; /* in scratch: where files are written before they are renamed */
    int lock;
    Totals earlier; /* of this writer's earlier runs */
} Writer;

/* Makes the campaign folder if need be, and takes the first of this host's names that is free. */
bool writer_open(Writer *writer, const char *root, Error *error);
void writer_close(Writer *writer);

/* Saves this writer's totals, and stats.json. Gives the sum over all writers. */
bool writer_save(const Writer *writer, const Totals *own, Totals *sum, Error *error);
