#include "fuzzer/tools/html/host_source.h"

#include "fuzzer/tools/html/html.h"

enum { LONGEST_LINE = 200, OPEN_LINES = 1000, MOST_FILES = 3000 };

static const char *class_of(Range line) {
    if (!range_heat(line).entries) return "heat0";
    for (const GuestInstruction *edge = line.begin; edge != line.end; edge++)
        if (!edge->entries) return "partly";
    return "heat2";
}

static void print_lines(FILE *out, const HostFile *file) {
    Range rest = file->edges, line;
    bool has_line = range_take_line(&rest, &line);
    for (uint32_t number = 1; number <= file->lines.count; number++) {
        if (!file->is_shown[number - 1]) {
            if (number == 1 || file->is_shown[number - 2])
                html(out, "<tr><td>&#8942;<td><td></tr>\n");
            continue;
        }
        while (has_line && line.begin->line < number) has_line = range_take_line(&rest, &line);
        if (has_line && line.begin->line == number)
            html(out, "<tr class=%s id=f%ul%u><td>%u<td>%u<td>", class_of(line), line.begin->file,
                 number, number, range_heat(line).entries);
        else
            html(out, "<tr><td>%u<td><td>", number);
        Bytes text = file->lines.items[number - 1];
        html_bytes(out, bytes_slice(text, 0, MIN(text.size, LONGEST_LINE)));
        html(out, "</tr>\n");
    }
}

static void print_file(FILE *out, const Report *host, const HostFile *file, bool is_open) {
    Reach reach = range_lines_reached(file->edges);
    html(out,
         "<details%s><summary><meter value=%zu max=%zu></meter> <b>%s</b> <span class=note>%zu "
         "reached, of %zu lines with an edge</span></summary>",
         is_open && reach.reached ? " open" : "", reach.reached, reach.all,
         profile_text(&host->profile, file->edges.begin->file), reach.reached, reach.all);
    if (!file->lines.count)
        html(out, "<p class=note>This file is missing, over 16 MiB or not text.</p>");
    else if (file->shown < file->lines.count)
        html(out,
             "<p class=note>To keep this page small, %zu of its %zu lines are left out; see "
             "<code>--lcov</code>.</p>",
             file->lines.count - file->shown, file->lines.count);
    if (file->shown) {
        html(out, "<div class=wide><table class=source><tr><th>line<th>entries<th></tr>");
        print_lines(out, file);
        html(out, "</table></div>");
    }
    html(out, "</details>\n");
}

void host_source_print(FILE *out, const Report *host, const HostFiles *files) {
    html(out, "<h3>Source</h3><p class=note>");
    if (!files->count) {
        html(out, "No edge has a known line. That needs a target that is not stripped, and "
                  "<code>llvm-symbolizer</code>.</p>");
        return;
    }
    html(out, "Lines that start an edge are coloured: <span class=heat0>not reached</span> <span "
              "class=partly>some edges reached</span> <span class=heat2>all reached</span></p>");
    size_t shown = 0, listed = 0, left_out = 0;
    for (size_t i = 0; i < files->count; i++) shown += files->items[i].shown;
    for (size_t i = 0; i < files->count; i++) {
        if (files->items[i].shown || listed++ < MOST_FILES)
            print_file(out, host, &files->items[i], shown <= OPEN_LINES);
        else
            left_out++;
    }
    if (left_out) html(out, "<p class=note>%zu more files are left out.</p>", left_out);
}
