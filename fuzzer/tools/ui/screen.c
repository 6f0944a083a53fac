#include "fuzzer/tools/ui/screen.h"

#include <stdlib.h>
#include <string.h>

#include "fuzzer/base/text.h"

#define PLAIN "\033[m"
#define BOLD "\033[1m"
#define DIM "\033[2m"
#define RED "\033[31m"
#define GREEN "\033[32m"
#define YELLOW "\033[33m"

#define LABEL "  " DIM "%-10s" PLAIN

/* With seven domains, these fill 24 rows. */
enum { SHOWN_FINDINGS = 4, WARNING_ROWS = 3 };

enum { TREND_BARS = 24, TEXT_COLUMNS = 66 };

static const double shortest_trend = 12, trend_share = 0.25; /* of the run so far */
static const double least_stall = 15, stall_share = 0.5;

static const Totals *own_totals(const Snapshot *snapshot, double seconds_ago) {
    const Timeline *timeline = snapshot->timeline;
    return timeline_at(timeline, timeline->seconds - seconds_ago);
}

static double run_seconds(const Snapshot *snapshot) {
    return snapshot->timeline->seconds - snapshot->timeline->points.items[0].totals.seconds;
}

static void draw_head(FILE *out, const Snapshot *snapshot, double speed) {
    const Totals *totals = snapshot->totals;
    fputs(BOLD "lpcfuzz" PLAIN "  ", out);
    text_print(out, basename(snapshot->settings->target));
    fputs(DIM "  into " PLAIN, out);
    text_print(out, snapshot->settings->out);
    fprintf(out, "\n\n" LABEL "%-16s" LABEL "%s at %s/s\n", "time",
            text_duration(totals->seconds).text, "runs",
            text_count((double)totals->executions).text, text_count(speed).text);
    fprintf(out, LABEL "%-16lu" LABEL "%.0f%%", "corpus", totals->corpus_size, "accepted",
            totals_accepted_percent(totals));
    if (totals_know_finishing(totals))
        fprintf(out, LABEL "%.0f%%", "finished", totals_finished_percent(totals));
    fputc('\n', out);
    if (snapshot->loaded < snapshot->inputs)
        fprintf(out, LABEL "%zu of %zu inputs\n", "loading", snapshot->loaded, snapshot->inputs);
    else
        fprintf(out, LABEL "%s ago\n", "last gain", text_duration(snapshot->idle).text);
}

/* Draws the domain's count over the last `window` seconds, scaled to what it gained in them. */
static void draw_trend(FILE *out, const Snapshot *snapshot, Domain domain, double window) {
    static const char *const bars[] = {"▁", "▂", "▃", "▄", "▅", "▆", "▇"};
    uint64_t first = own_totals(snapshot, window)->coverage.features[domain];
    uint64_t gain = MAX(own_totals(snapshot, 0)->coverage.features[domain], first) - first;
    fputs(gain ? GREEN : DIM, out);
    for (int age = TREND_BARS - 1; age >= 0; age--) {
        uint64_t count = own_totals(snapshot, window * age / TREND_BARS)->coverage.features[domain];
        uint64_t rise = MIN(MAX(count, first) - first, gain);
        fputs(bars[rise ? (rise * (COUNT_OF(bars) - 1) + gain - 1) / gain : 0], out);
    }
    fprintf(out, "  +%lu" PLAIN "\n", gain);
}

static void draw_coverage(FILE *out, const Snapshot *snapshot) {
    const Totals *totals = snapshot->totals;
    double window = MAX(run_seconds(snapshot) * trend_share, shortest_trend);
    fprintf(out, "\n" BOLD "%-30s" PLAIN DIM "the last %s" PLAIN "\n", "Coverage",
            text_duration(window).text);
    for (Domain domain = 0; domain < DOMAIN_COUNT; domain++) {
        uint64_t count = totals->coverage.features[domain];
        if (!count && domain != DOMAIN_EDGES) continue;
        Path text = domain == DOMAIN_EDGES ? path_format("%lu of %lu", count, totals->total_edges)
                                           : path_format("%lu", count);
        fprintf(out, LABEL "%-17s ", domain_names[domain], text.text);
        draw_trend(out, snapshot, domain, window);
    }
}

static void draw_findings(FILE *out, const Registry *registry) {
    fprintf(out, "\n" BOLD "%-12s%s%zu" PLAIN "%s\n", "Findings", registry->count ? RED : "",
            registry->count, registry->in_triage ? DIM "  checking and minimizing" PLAIN : "");
    for (size_t i = registry->known.count, shown = 0; i-- > 0 && shown < SHOWN_FINDINGS;) {
        const KnownFinding *known = registry->known.items[i];
        if (!registry_counts(known)) continue;
        fprintf(out, "  " RED "%-10s" PLAIN, failure_kind_names[known->finding.record.kind]);
        text_print(out, known->finding.record.identity.summary);
        fputc('\n', out);
        shown++;
    }
}

/* Only the latest warning is drawn, since each was printed in full when it arose. */
static void draw_warnings(FILE *out, const Warnings *warnings) {
    if (!warnings->count) return;
    const char *rest = warnings->items[warnings->count - 1];
    Path title = path_format(warnings->count > 1 ? "Warning %zu" : "Warning", warnings->count);
    for (int row = 0; row < WARNING_ROWS && *rest; row++, rest += *rest == ' ') {
        size_t length = strnlen(rest, TEXT_COLUMNS);
        const char *space = rest[length] ? memrchr(rest, ' ', length + 1) : NULL;
        if (space) length = space - rest;
        fprintf(out, YELLOW "%-12s" PLAIN, row ? "" : title.text);
        text_print(out, path_format("%.*s", (int)length, rest).text);
        fputc('\n', out);
        rest += length;
    }
}

static void draw_stall(FILE *out, const Snapshot *snapshot) {
    if (snapshot->idle < MAX(least_stall, run_seconds(snapshot) * stall_share)) return;
    fprintf(out, YELLOW "%-12s" PLAIN "see where with: lpcfuzz report ", "Stalled");
    text_print_word(out, snapshot->settings->out);
}

void screen_draw(Terminal terminal, const Snapshot *snapshot, double speed) {
    char *block;
    size_t size;
    FILE *out = open_memstream(&block, &size);
    if (!out) abort();
    draw_head(out, snapshot, speed);
    draw_coverage(out, snapshot);
    draw_findings(out, snapshot->registry);
    draw_warnings(out, snapshot->warnings);
    draw_stall(out, snapshot);
    fclose(out);
    terminal_draw(terminal, block);
    free(block);
}
