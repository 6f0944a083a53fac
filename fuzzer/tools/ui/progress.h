/* What a running campaign shows: a live view on a terminal, and otherwise a line now and then. */
#pragma once

#include <stdio.h>

#include "fuzzer/tools/ui/screen.h"

/* All zeros is a new one. */
typedef struct {
    double next_line, began; /* by clock_now */
    Totals totals;           /* as last shown */
} Progress;

void progress_start(Progress *progress, const Totals *totals);
void progress_show(Progress *progress, const Snapshot *snapshot);

/* "edges 12, pc 340", for the domains that have any. */
void progress_print_features(FILE *out, const Coverage *coverage);
