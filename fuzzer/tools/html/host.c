/* The host's functions: first those that were entered, by how much of each is left to reach.
 * Its source follows. */
#include <string.h>

#include "fuzzer/tools/html/host_source.h"
#include "fuzzer/tools/html/sections.h"

enum { MOST_ROWS = 3000, OPEN_ROWS = 40 };

static int by_edges_left(const void *left, const void *right) {
    const HostCoverage *a = left, *b = right;
    int64_t more = (int64_t)(b->edges - b->reached_edges) - (a->edges - a->reached_edges);
    return more ? (more > 0) - (more < 0) : (a->name > b->name) - (a->name < b->name);
}

static void print_function(FILE *out, const Profile *profile, const HostCoverage *function,
                           const HostFiles *files) {
    const char *file = profile_text(profile, function->file);
    html(out, "<tr><td><code>%s</code><td title='%s'>", profile_text(profile, function->name),
         file);
    if (excerpts_show(files, function->file, function->line))
        html(out, "<a href=#f%ul%u>%s:%u</a>", function->file, function->line, basename(file),
             function->line);
    else if (function->line)
        html(out, "%s:%u", basename(file), function->line);
    html(out,
         "<td class=number>%u of %u<td><meter value=%u max=%u></meter><td class=number>%u</tr>\n",
         function->reached_edges, function->edges, function->reached_edges, function->edges,
         function->entries);
}

static void print_group(FILE *out, const Profile *profile, const HostFiles *files, bool entered) {
    const HostCoverage *functions = profile->functions.items;
    size_t count = 0, rows = 0;
    for (size_t i = 0; i < profile->functions.count; i++)
        count += (functions[i].reached_edges != 0) == entered;
    if (!count) return;
    html(out,
         "<details%s><summary><b>Functions %s: %zu</b></summary><div class=wide><table><tr>"
         "<th>Function<th>Place<th class=number>Edges<th><th class=number>Entries</tr>",
         entered && count <= OPEN_ROWS ? " open" : "", entered ? "entered" : "never entered",
         count);
    for (size_t i = 0; i < profile->functions.count; i++)
        if ((functions[i].reached_edges != 0) == entered && rows++ < MOST_ROWS)
            print_function(out, profile, &functions[i], files);
    html(out, "</table></div>");
    if (count > MOST_ROWS) html(out, "<p class=note>%zu more are left out.</p>", count - MOST_ROWS);
    html(out, "</details>\n");
}

void section_host(FILE *out, const Report *report) {
    const Profile *profile = &report->profile;
    if (!profile->functions.count) return;
    ARRAY_SORT(&profile->functions, by_edges_left);
    html(
        out,
        "<section id=host><h2>Host</h2><p class=note>The corpus reaches %lu of %lu edges (%.0f%%). "
        "Functions with the most left come first; inlined ones count towards their callers.</p>",
        profile->totals.reached_edges, profile->totals.edges,
        percent_of(profile->totals.reached_edges, profile->totals.edges));
    Report host = report_of_host(report);
    HostFiles files = excerpts_choose(&host);
    print_group(out, profile, &files, true);
    print_group(out, profile, &files, false);
    host_source_print(out, &host, &files);
    html(out, "</section>\n");
}
