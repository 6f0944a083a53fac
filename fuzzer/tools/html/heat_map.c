/* The guest, coloured by how many entries reach each line; without source, each instruction. */
#include <math.h>

#include "fuzzer/tools/html/sections.h"

enum { SHADES = 4, MOST_ROWS = 40000, MOST_LISTED = 5000, LONGEST_LINE = 300, OPEN_ROWS = 3000 };

static void begin_row(FILE *out, const Report *report, Heat heat) {
    double share = sqrt(heat.entries / ((double)report->profile.totals.entries + 1));
    html(out, "<tr class='heat%d%s'", heat_count(heat) ? 1 + (int)(share * SHADES) : 0,
         heat.is_frontier ? " frontier" : "");
}

static void print_heat(FILE *out, Heat heat) {
    heat.entries || !heat.runs_at_start ? html(out, "<td>%u<td>", heat.entries)
                                        : html(out, "<td>start<td>");
    if (heat.entries) html(out, "%lu", heat.least_height);
    if (heat.entries && heat.most_height > heat.least_height)
        html(out, "&ndash;%lu", heat.most_height);
    html(out, "<td>");
}

static void print_source(FILE *out, const Report *report, Range rest, Records source) {
    TextId file = rest.begin->file;
    html(out, "<tr><th>line<th>entries<th>heights<th></tr>");
    Range line;
    bool has_line = range_take_line(&rest, &line);
    for (uint32_t number = 1; number <= source.count; number++) {
        while (has_line && line.begin->line < number) has_line = range_take_line(&rest, &line);
        if (has_line && line.begin->line == number) {
            begin_row(out, report, range_heat(line));
            html(out, " id=f%ul%u><td>%u", file, number, number);
            print_heat(out, range_heat(line));
        } else {
            html(out, "<tr><td>%u<td><td><td>", number);
        }
        Bytes text = source.items[number - 1];
        html_bytes(out, bytes_slice(text, 0, MIN(text.size, LONGEST_LINE)));
        html(out, "</tr>\n");
    }
}

static void print_listing(FILE *out, const Report *report, Range file) {
    html(out, "<tr><th>pc<th>entries<th>heights<th></tr>");
    for (const GuestInstruction *each = file.begin; each != file.end; each++) {
        if (each - file.begin == MOST_LISTED) {
            html(out, "<tr><td><td><td><td>and %ld more</tr>", file.end - each);
            return;
        }
        if (each == file.begin || each->unit != each[-1].unit)
            html(out, "<tr><td><td><td><td><b>unit 0x%lx</b></tr>", each->unit);
        Heat heat = range_heat((Range){each, each + 1});
        begin_row(out, report, heat);
        if (each->line && (each == file.begin || each->line != each[-1].line))
            html(out, " id=f%ul%u", each->file, each->line);
        html(out, "><td>%lu", each->pc);
        print_heat(out, heat);
        if (each->entries) html(out, "opcode %u", each->opcode);
        if (each->line) html(out, "  line %u", each->line);
        html(out, "</tr>\n");
    }
}

static size_t count_reached(Range file) {
    size_t reached = 0;
    for (const GuestInstruction *each = file.begin; each != file.end; each++)
        reached += each->entries || each->runs_at_start;
    return reached;
}

/* Returns the rows that it took. */
static size_t print_file(FILE *out, const Report *report, Range file, size_t rows_so_far) {
    const char *name = profile_text(&report->profile, file.begin->file);
    Reach lines = range_lines_reached(file);
    Reach reach = lines.all ? lines : (Reach){count_reached(file), file.end - file.begin};
    Records source = lines.all ? report_read_source(report, file.begin->file) : (Records){0};
    size_t rows = source.count ? source.count : (size_t)MIN(file.end - file.begin, MOST_LISTED);
    html(out, "<details%s><summary><meter value=%zu max=%zu></meter> <b>%s</b> ",
         reach.reached && rows_so_far + rows < OPEN_ROWS ? " open" : "", reach.reached, reach.all,
         *name ? name : "Without source");
    html(out, "<span class=note>%zu of %zu %s reached</span></summary>", reach.reached, reach.all,
         lines.all ? "lines" : "known instructions");
    if (rows_so_far + rows > MOST_ROWS) {
        html(out, "<p class=note>Left out, to keep this page small; see --lcov.</p></details>\n");
        return 0;
    }
    html(out, "<div class=wide><table class=source>");
    source.count ? print_source(out, report, file, source) : print_listing(out, report, file);
    html(out, "</table></div></details>\n");
    return rows;
}

void section_heat_map(FILE *out, const Report *report) {
    if (!report->profile.instructions.count) return;
    html(out, "<section id=guest><h2>Guest</h2><p class=note><span class=heat0>not reached</span> "
              "<span class=heat1>by few entries</span> <span class=heat4>by most</span> "
              "<span class=frontier>on the frontier</span> Findings are not in the corpus.</p>");
    size_t rows = 0;
    for (int reached = true; reached >= 0; reached--)
        for (Range rest = range_of_all(&report->profile), file; range_take_file(&rest, &file);)
            if ((range_heat(file).entries != 0) == reached)
                rows += print_file(out, report, file, rows);
    html(out, "</section>\n");
}
