/* The parts of the page, in order. One that has nothing to show prints nothing, and the page then
 * says why. */
#pragma once

#include "fuzzer/tools/html/html.h"
#include "fuzzer/tools/html/lines.h"

void section_overview(FILE *out, const Report *report);
void section_charts(FILE *out, const Report *report);
void section_findings(FILE *out, const Report *report);
void section_frontier(FILE *out, const Report *report);
void section_heat_map(FILE *out, const Report *report);
void section_host(FILE *out, const Report *report);

/* empty.c */
const char *why_no_charts(const Report *report);
const char *why_no_findings(const Report *report);
const char *why_no_frontier(const Report *report);
const char *why_no_guest(const Report *report);
const char *why_no_host(const Report *report);

static inline const Side *report_main_side(const Report *report) {
    return &report->sides[report->side_count - 1];
}

static inline double percent_of(uint64_t part, uint64_t whole) {
    return 100.0 * (double)part / (double)MAX(whole, 1);
}
