/* The status line: redrawn in place on a terminal, and otherwise printed now and then. */
#pragma once

#include <stdio.h>

#include "fuzzer/campaign/totals.h"

/* All zeros is a new one. */
typedef struct {
    Totals last; /* as last shown */
    double next_line, first_seconds;
    bool on_screen;
} Progress;

void progress_show(Progress *progress, const Totals *totals);
void progress_end(Progress *progress);

/* "edges 12, pc 340", for the domains that have any. */
void progress_print_features(FILE *out, const Coverage *coverage);
