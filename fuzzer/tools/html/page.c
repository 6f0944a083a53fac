/* Puts the page together. It has no script and loads nothing, and its policy forbids both. */
#include "fuzzer/tools/html/sections.h"
#include "fuzzer/tools/html/style.h"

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
    section_charts(out, report);
    section_findings(out, report);
    section_frontier(out, report);
    section_heat_map(out, report);
    section_host(out, report);
    html(out, "<footer>Written by lpcfuzz " LPCFUZZ_VERSION ".</footer></body></html>\n");
}
