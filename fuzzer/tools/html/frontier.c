/* Where the guest is stuck: branches that went one way only, and how near an input came. */
#include <string.h>

#include "fuzzer/tools/html/sections.h"

enum { MOST_ROWS = 500, SHOWN_BYTES = 48, SHOWN_SOURCE_BYTES = 120 };

static void print_operand(FILE *out, const Miss *miss, int side) {
    uint64_t value = side ? miss->b : miss->a;
    if (miss->of_bytes)
        html_literal(out, (Bytes){miss->bytes[side], MIN(value, MAP_OPERAND_SIZE)}, SHOWN_BYTES);
    else
        html(out, "<code title=0x%lx>%ld</code>", value, (int64_t)value);
}

static void print_miss(FILE *out, const Miss *miss) {
    if (miss->always_equal) html(out, "both sides always ");
    print_operand(out, miss, 0);
    if (miss->always_equal) return;
    html(out, " against ");
    print_operand(out, miss, 1);
}

static void print_place(FILE *out, const Report *report, const GuestInstruction *branch,
                        Records source) {
    if (!branch->line) {
        html(out, "unit 0x%lx, pc %lu", branch->unit, branch->pc);
        return;
    }
    html(out, "<a href=#f%ul%u>%s:%u</a>", branch->file, branch->line,
         basename(profile_text(&report->profile, branch->file)), branch->line);
    if (branch->line > source.count) return;
    Bytes text = source.items[branch->line - 1];
    html(out, "<code class=line>");
    html_bytes(out, bytes_slice(text, 0, MIN(text.size, SHOWN_SOURCE_BYTES)));
    html(out, "</code>");
}

static void print_row(FILE *out, const Report *report, const GuestInstruction *branch,
                      Records source) {
    const Profile *profile = &report->profile;
    const Miss *miss =
        branch->miss - 1 < profile->misses.count ? &profile->misses.items[branch->miss - 1] : NULL;
    const char *entry = profile_text(profile, miss ? miss->entry : branch->shortest_entry);
    html(out, "<tr><td>");
    print_place(out, report, branch, source);
    html(out, "<td class=number>%u<td>", branch->entries);
    if (miss) print_miss(out, miss);
    html(out, "<td title='%s'>", entry);
    html_file_literal(out, entry, SHOWN_BYTES);
    html(out, "</tr>\n");
}

void section_frontier(FILE *out, const Report *report) {
    size_t rows = 0;
    for (Range rest = range_of_all(&report->profile), file; range_take_file(&rest, &file);) {
        Records source = rows < MOST_ROWS && range_heat(file).is_frontier
                             ? report_read_source(report, file.begin->file)
                             : (Records){0};
        for (const GuestInstruction *each = file.begin; each != file.end; each++) {
            if (!instruction_is_frontier(each) || rows++ >= MOST_ROWS) continue;
            if (rows == 1)
                html(out, "<section id=frontier><h2>Frontier</h2><p class=note>Guest branches that "
                          "the corpus takes only one way, and no finding takes the other.</p>"
                          "<div class=wide><table><tr><th>Branch<th class=number>Entries"
                          "<th>Nearest miss<th>Input</tr>");
            print_row(out, report, each, source);
        }
    }
    if (!rows) return;
    html(out, "</table></div>");
    if (rows > MOST_ROWS) html(out, "<p class=note>%zu more are left out.</p>", rows - MOST_ROWS);
    html(out, "</section>\n");
}
