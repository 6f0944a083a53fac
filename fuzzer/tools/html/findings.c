/* The page's list of findings, each with the start of its input and its report. */
#include "fuzzer/tools/html/sections.h"

enum { SHOWN_INPUT_BYTES = 80, SHOWN_REPORT_BYTES = 1 << 15 };

static void print_finding(FILE *out, const Side *side, const FindingRecord *record,
                          bool names_side) {
    const FindingFolder *folder = &side->view.registry.plan.folder;
    const char *id = record->identity.id;
    html(out, "<details class=finding><summary><b class=bad>%s</b> %s<span class=note>",
         failure_kind_names[record->kind], record->identity.summary);
    if (names_side) html(out, "%s, ", side->title);
    html(out, "after %.1f s, hit %zu time%s. %s Input: ", record->seconds, (size_t)record->hits,
         record->hits == 1 ? "" : "s", reproduction_sentences[record->reproduction]);
    html_file_literal(out, finding_path(folder, id, "input").text, SHOWN_INPUT_BYTES);
    html(out, "</span></summary><pre>");
    uint8_t buffer[SHOWN_REPORT_BYTES];
    Input text = {buffer, 0, sizeof buffer};
    if (file_read(finding_path(folder, id, "report.txt").text, &text, &(Error){{0}}))
        html_bytes(out, input_bytes(&text));
    html(out, "</pre></details>\n");
}

/* Each rank is a group, and so are the closed findings. */
enum { GROUP_CLOSED = RANK_COUNT };

static const char *const headings[] = {[RANK_DOUBTFUL] = "Doubtful",
                                       [RANK_SET_APART] = "Set apart",
                                       [GROUP_CLOSED] = "Fixed or changed"};

static unsigned group_of(const FindingRecord *record) {
    return finding_is_closed(record) ? GROUP_CLOSED : record->identity.rank;
}

static size_t print_findings(FILE *out, const Report *report, unsigned group) {
    size_t count = 0;
    for (const Side *side = report->sides; side < report->sides + report->side_count; side++)
        FOR_EACH_FINDING (known, &side->view.registry) {
            if (group_of(&known->finding.record) != group) continue;
            if (!count++ && headings[group]) html(out, "<h3>%s</h3>", headings[group]);
            print_finding(out, side, &known->finding.record, report->side_count > 1);
        }
    return count;
}

void section_findings(FILE *out, const Report *report) {
    size_t count = 0;
    for (size_t i = 0; i < report->side_count; i++)
        count += report->sides[i].view.registry.known.count;
    if (!count) return;
    html(out, "<section id=findings><h2>Findings</h2>");
    size_t open = 0;
    for (FindingRank rank = 0; rank < RANK_COUNT; rank++) open += print_findings(out, report, rank);
    if (!open) html(out, "<p class=note>None is open.</p>");
    print_findings(out, report, GROUP_CLOSED);
    html(out, "</section>\n");
}
