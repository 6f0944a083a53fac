/* A report: what it is made from, and the files that it can be written as. */
#pragma once

#include "fuzzer/campaign/storage/view.h"
#include "fuzzer/tools/coverage/profile.h"

enum { MOST_SIDES = 2 };

/* One campaign. */
typedef struct {
    const char *title;
    CampaignView view;
    Timeline timeline;
} Side;

typedef struct {
    const char *folder;
    Side sides[MOST_SIDES]; /* a comparison has two */
    size_t side_count;

    /* Of the last side's corpus. */
    Profile profile;       /* its instructions are in order of file, line, unit and pc */
    const char *problem;   /* why it is empty, if it could not be made */
    const char *directory; /* where its relative paths start */
} Report;

/* Brings the profile into the order above. */
void report_sort(Report *report);

/* `out` must know its position, as a file or a memory stream does. */
void report_print_page(FILE *out, const Report *report);
void report_print_lcov(FILE *out, const Report *report);
