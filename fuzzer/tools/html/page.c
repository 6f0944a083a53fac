/* Puts the page together. It has no script and loads nothing, and its policy forbids both. */
#include "fuzzer/tools/html/sections.h"
#include "fuzzer/tools/html/style.h"

typedef struct {
    const char *id, *title;
    void (*print)(FILE *out, const Report *report);
    const char *(*why_empty)(const Report *report);
} Section;

static const Section sections[] = {
    {"coverage", "Coverage over time", section_charts, why_no_charts},
    {"findings", "Findings", section_findings, why_no_findings},
    {"frontier", "Frontier", section_frontier, why_no_frontier},
    {"guest", "Guest", section_heat_map, why_no_guest},
    {"host", "Host", section_host, why_no_host},
};

static void print_section(FILE *out, const Report *report, const Section *section) {
    long start = ftell(out);
    section->print(out, report);
    if (ftell(out) == start)
        html(out, "<section id=%s><h2>%s</h2><p class=note>%s</p></section>\n", section->id,
             section->title, section->why_empty(report));
}

void report_print_page(FILE *out, const Report *report) {
    html(out,
         "<!doctype html>\n<html lang=en><meta charset=utf-8>\n"
         "<meta http-equiv=Content-Security-Policy "
         "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
         "<meta name=viewport content='width=device-width, initial-scale=1'>\n"
         "<title>%s - lpcfuzz</title>\n",
         report->folder);
    fprintf(out, "<style>%s</style>\n", PAGE_STYLE);
    html(out, "<body><h1><small>lpcfuzz report</small>%s</h1>\n", report->folder);
    section_overview(out, report);
    for (const Section *section = sections; section < sections + COUNT_OF(sections); section++)
        print_section(out, report, section);
    html(out, "<footer>Written by lpcfuzz " LPCFUZZ_VERSION ".</footer></body></html>\n");
}
