/* Coverage over time: a small chart for each count, with a line for each side. */
#include <math.h>

#include "fuzzer/base/text.h"
#include "fuzzer/tools/html/sections.h"

enum { WIDTH = 340, HEIGHT = 170, LEFT = 44, RIGHT = 328, TOP = 10, BOTTOM = 148 };

/* Guest pcs get a chart too. Like edges, they are counted whichever domains guide the search. */
enum { GUEST_PCS = DOMAIN_COUNT };

/* Most is gained at the very start, so time is on a log scale. */
static const double first_second = 0.01;

typedef struct {
    unsigned count; /* a Domain, or GUEST_PCS */
    double seconds;
    uint64_t most;
} Chart;

static uint64_t count_of(const Chart *chart, const Totals *totals) {
    if (chart->count == GUEST_PCS) return totals->coverage.guest_pcs;
    if (chart->count == DOMAIN_EDGES) return totals->coverage.edges;
    return totals->coverage.features[chart->count];
}

static double x_of(const Chart *chart, double seconds) {
    return LEFT + (RIGHT - LEFT) * log(MAX(seconds, first_second) / first_second) /
                      log(chart->seconds / first_second);
}

static double y_of(const Chart *chart, uint64_t count) {
    return BOTTOM - (BOTTOM - TOP) * (double)count / (double)chart->most;
}

static void draw_axes(FILE *out, const Chart *chart) {
    static const struct {
        double seconds;
        const char *label;
    } ticks[] = {{0.01, "0.01s"}, {0.1, "0.1s"}, {1, "1s"},     {10, "10s"},    {60, "1m"},
                 {600, "10m"},    {3600, "1h"},  {86400, "1d"}, {864000, "10d"}};
    for (uint64_t half = 0; half <= 2; half++) {
        uint64_t count = chart->most * half / 2;
        html(out, "<path class=grid d='M%d %.1fH%d'/><text class=count x=%d y=%.1f>%s</text>", LEFT,
             y_of(chart, count), RIGHT, LEFT - 6, y_of(chart, count) + 4,
             count < 10000 ? path_format("%lu", count).text : text_count((double)count).text);
    }
    for (size_t i = 0; i < COUNT_OF(ticks) && ticks[i].seconds <= chart->seconds; i++) {
        double x = x_of(chart, ticks[i].seconds);
        html(out, "<path class=grid d='M%.1f %dV%d'/><text x=%.1f y=%d>%s</text>", x, TOP, BOTTOM,
             x, BOTTOM + 16, ticks[i].label);
    }
}

static void draw_side(FILE *out, const Chart *chart, const Side *side, size_t number) {
    const Timeline *timeline = &side->timeline;
    if (!timeline->points.count) return;
    html(out, "<g class=side%zu><path class=curve d='M%d %d", number, LEFT, BOTTOM);
    double drawn = BOTTOM;
    for (size_t i = 0; i < timeline->points.count; i++) {
        const Totals *totals = &timeline->points.items[i].totals;
        double y = y_of(chart, count_of(chart, totals));
        if (fabs(y - drawn) >= 0.2 || i + 1 == timeline->points.count)
            html(out, "H%.1fV%.1f", x_of(chart, totals->seconds), drawn = y);
    }
    html(out, "'/>");
    for (size_t i = 0; i < side->view.registry.known.count; i++) {
        const FindingRecord *record = &side->view.registry.known.items[i]->finding.record;
        html(out, "<circle r=3.5 cx=%.1f cy=%.1f><title>%s</title></circle>",
             x_of(chart, MIN(record->seconds, chart->seconds)),
             y_of(chart, count_of(chart, timeline_at(timeline, record->seconds))),
             record->identity.summary);
    }
    html(out, "</g>");
}

static void draw_chart(FILE *out, const Report *report, unsigned count, const char *title) {
    Chart chart = {count, .seconds = 10 * first_second};
    for (const Side *side = report->sides; side < report->sides + report->side_count; side++)
        for (size_t i = 0; i < side->timeline.points.count; i++) {
            const Totals *totals = &side->timeline.points.items[i].totals;
            chart.seconds = MAX(chart.seconds, totals->seconds);
            chart.most = MAX(chart.most, count_of(&chart, totals));
        }
    if (!chart.most) return;
    html(out,
         "<figure><figcaption>%s</figcaption><svg viewBox='0 0 %d %d' role=img aria-label='%s'>",
         title, WIDTH, HEIGHT, title);
    draw_axes(out, &chart);
    for (size_t i = 0; i < report->side_count; i++)
        draw_side(out, &chart, &report->sides[i], i + MOST_SIDES - report->side_count);
    html(out, "</svg></figure>\n");
}

void section_charts(FILE *out, const Report *report) {
    const Timeline *timeline = &report_main_side(report)->timeline;
    bool has_coverage = false;
    for (size_t i = 0; i < timeline->points.count; i++) {
        const Coverage *coverage = &timeline->points.items[i].totals.coverage;
        has_coverage |= coverage_sum(coverage) || coverage->edges || coverage->guest_pcs;
    }
    if (!has_coverage) return;
    html(out, "<section id=coverage><h2>Coverage over time</h2><p class=note>");
    for (size_t i = 0; report->side_count > 1 && i < report->side_count; i++)
        html(out, "<b class=side%zu>&#9473; %s</b> &ensp;", i, report->sides[i].title);
    html(out, "Time is on a log scale. A dot is a finding.</p><div class=charts>");
    draw_chart(out, report, GUEST_PCS, "guest pcs reached");
    draw_chart(out, report, DOMAIN_EDGES, "host edges reached");
    for (Domain domain = DOMAIN_EDGES + 1; domain < DOMAIN_COUNT; domain++)
        draw_chart(out, report, domain, path_format("%s features", domain_names[domain]).text);
    html(out, "</div></section>\n");
}
