/* A finding's report.txt, which is written to be handed to a colleague. The caller frees the
 * texts. */
#pragma once

#include "fuzzer/campaign/findings/finding.h"

char *finding_report(const FindingFolder *folder, const Finding *finding);

/* The stored report, with its status and its count of hits brought up to date. NULL if it cannot be
 * read. */
char *finding_report_restated(const char *path, const FindingRecord *record);
