/* The parts of the page, in order. One that has nothing to show prints nothing. */
#pragma once

#include "fuzzer/tools/html/html.h"
#include "fuzzer/tools/html/lines.h"

void section_overview(FILE *out, const Report *report);
void section_charts(FILE *out, const Report *report);
void section_findings(FILE *out, const Report *report);
void section_frontier(FILE *out, const Report *report);
void section_heat_map(FILE *out, const Report *report);
void section_host(FILE *out, const Report *report);

static inline const Side *report_main_side(const Report *report) {
    return &report->sides[report->side_count - 1];
}

static inline double percent_of(uint64_t part, uint64_t whole) {
    return 100.0 * (double)part / (double)MAX(whole, 1);
}
