/* The live view of a campaign on a terminal. */
#pragma once

#include "fuzzer/base/terminal.h"
#include "fuzzer/campaign/findings/registry.h"
#include "fuzzer/campaign/storage/timeline.h"
#include "fuzzer/campaign/storage/writer.h"

/* A running campaign, as it is to be shown. */
typedef struct {
    const Settings *settings;
    const Totals *totals;     /* of all writers */
    const Timeline *timeline; /* this run's */
    const Registry *registry;
    const Warnings *warnings;
    double idle;           /* seconds since the last new feature */
    size_t loaded, inputs; /* seeds and stored inputs: those that have run, and all */
} Snapshot;

void screen_draw(Terminal terminal, const Snapshot *snapshot, double speed);
