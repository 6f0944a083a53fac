/* Line coverage as an lcov tracefile. A line's count is the number of entries that reach it. */
#include "fuzzer/base/text.h"
#include "fuzzer/tools/html/lines.h"

static void print_file(FILE *out, const Report *report, Range file) {
    Reach reach = range_lines_reached(file);
    if (!reach.all || !*profile_text(&report->profile, file.begin->file)) return;
    fputs("SF:", out);
    text_print(out, report_source_path(report, file.begin->file).text);
    fputc('\n', out);
    for (Range line; range_take_line(&file, &line);)
        if (line.begin->line)
            fprintf(out, "DA:%u,%u\n", line.begin->line, heat_count(range_heat(line)));
    fprintf(out, "LF:%zu\nLH:%zu\nend_of_record\n", reach.all, reach.reached);
}

static void print_files(FILE *out, const Report *report) {
    for (Range rest = range_of_all(&report->profile), file; range_take_file(&rest, &file);)
        print_file(out, report, file);
}

void report_print_lcov(FILE *out, const Report *report) {
    fputs("TN:\n", out);
    print_files(out, report);
    Report host = report_of_host(report);
    print_files(out, &host);
}
