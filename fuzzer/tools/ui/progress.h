/* What a running campaign shows: a live view on a terminal, and otherwise a line now and then. */
#pragma once

#include <stdio.h>

#include "fuzzer/campaign/findings/registry.h"
#include "fuzzer/campaign/storage/timeline.h"
#include "fuzzer/campaign/storage/writer.h"

typedef struct {
    const Settings *settings;
    const Totals *totals;     /* of all writers */
    const Timeline *timeline; /* this run's */
    const Registry *registry;
    const Warnings *warnings;
    double idle;           /* seconds since the last new feature */
    size_t loaded, inputs; /* seeds and stored inputs: those that have run, and all */
} Snapshot;

/* All zeros is a new one. */
typedef struct {
    double next_line, began; /* by clock_now */
    Totals totals;           /* as last shown */
} Progress;

void progress_start(Progress *progress, const Totals *totals);
void progress_show(Progress *progress, const Snapshot *snapshot);

/* "edges 12, pc 340", for the domains that have any. */
void progress_print_features(FILE *out, const Coverage *coverage);
