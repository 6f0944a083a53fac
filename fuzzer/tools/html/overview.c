/* The top of the page: whether the campaign is working, and what to do next. */
#include "fuzzer/base/text.h"
#include "fuzzer/tools/html/sections.h"

static const double low_acceptance = 20 /* percent */, stalled_share = 0.5;

/* The features that show progress. With a fixed guest, a new host edge seldom does. */
static uint64_t strong_features(const Report *report, const Coverage *coverage) {
    return coverage->features[DOMAIN_VALUES] + coverage->features[DOMAIN_PROGRESS] +
           (report->profile.instructions.count ? coverage->guest_pcs : coverage->edges);
}

/* The campaign's time, in seconds, when it last gained such a feature. */
static double last_gain(const Report *report, const Side *side) {
    const Point *points = side->timeline.points.items;
    size_t at = side->timeline.points.count;
    if (!at) return side->view.totals.seconds;
    uint64_t last = strong_features(report, &points[--at].totals.coverage);
    while (at && strong_features(report, &points[at - 1].totals.coverage) == last) at--;
    return points[at].totals.seconds;
}

static void print_figure(FILE *out, const char *label, const char *value) {
    html(out, "<div><dt>%s<dd>%s</div>", label, value);
}

static void print_figures(FILE *out, const Report *report, const Side *side) {
    const Totals *totals = &side->view.totals;
    if (report->side_count > 1)
        html(out, "<h3 class=side%zu>%s</h3>", side - report->sides, side->title);
    html(out, "<dl class=figures>");
    print_figure(out, totals->running ? "running for" : "ran for",
                 totals->seconds < 10 ? path_format("%.2fs", totals->seconds).text
                                      : text_duration(totals->seconds).text);
    print_figure(out, "executions", text_count((double)totals->executions).text);
    print_figure(out, "accepted", path_format("%.0f%%", totals_accepted_percent(totals)).text);
    if (totals_know_finishing(totals))
        print_figure(out, "finished", path_format("%.0f%%", totals_finished_percent(totals)).text);
    print_figure(out, "entries", path_format("%lu", totals->corpus_size).text);
    print_figure(out, "guest pcs", path_format("%lu", totals->coverage.guest_pcs).text);
    if (totals->total_edges)
        print_figure(out, "host edges", path_format("%lu", totals->coverage.edges).text);
    print_figure(out, "findings", path_format("%zu", side->view.registry.count).text);
    html(out, "</dl>\n");
}

static void advise_on_search(FILE *out, const Report *report) {
    const Side *side = report_main_side(report);
    const Totals *totals = &side->view.totals;
    size_t findings = side->view.registry.count;
    if (findings)
        html(out, "<li class=bad>Read <a href=#findings>the %s</a>.",
             findings > 1 ? path_format("%zu findings", findings).text : "finding");
    double idle = totals->seconds - last_gain(report, side);
    if (idle > totals->seconds * stalled_share && idle >= 1)
        html(out, "<li>Nothing new was reached in the last %s. More time alone may not help.",
             text_duration(idle).text);
    else
        html(out, "<li>Coverage was still growing: give the campaign more time.");
    if (totals_accepted_percent(totals) < low_acceptance)
        html(out, "<li>The target rejects most inputs. Give it <code>--seeds</code> and a "
                  "<code>--dict</code>.");
    for (size_t i = 0; i < side->view.warnings.count; i++)
        html(out, "<li>%s.", side->view.warnings.items[i]);
}

static void advise_on_guest(FILE *out, const Profile *profile, InputKind input) {
    size_t frontier = 0, described = 0;
    Range all = range_of_all(profile);
    for (const GuestInstruction *each = all.begin; each != all.end; each++) {
        frontier += instruction_is_frontier(each);
        described += each->is_described;
    }
    if (frontier)
        html(out,
             "<li>The guest is stuck at <a href=#frontier>%zu place%s</a>. A seed or a dictionary "
             "token that gets past one opens what lies behind it.",
             frontier, frontier > 1 ? "s" : "");
    if (profile->totals.input_is_program)
        html(out, "<li>The input is the program, so there is no one guest to show. See what <a "
                  "href=#host>the host</a> has not reached.");
    else if (all.begin == all.end)
        html(out, "<li>No <code>LPC_STEP</code> ran, so only the host can be shown.");
    else if (!described && input == INPUT_AUTO)
        html(out,
             "<li>This campaign has not recorded its kind of input. If the input is the "
             "program, the guest below mixes many programs. Resume the campaign to settle it.");
    else if (!described)
        html(out, "<li>For a fixed guest, call <code>lpc_describe</code> to see its source and "
                  "branches here.");
}

static void note_gaps(FILE *out, const ProfileTotals *totals) {
    if (totals->failed)
        html(out, "<li class=bad>Entries that now fail are left out: %lu.", totals->failed);
    if (totals->over_budget)
        html(out, "<li>Entries that spend all of <code>--max-steps</code>: %lu.",
             totals->over_budget);
    if (totals->instructions_cut || totals->descriptions_cut)
        html(out, "<li>The guest is too large to be shown whole.");
}

void section_overview(FILE *out, const Report *report) {
    for (size_t i = 0; i < report->side_count; i++) print_figures(out, report, &report->sides[i]);
    html(out, "<section id=next><h2>What next</h2><ul>");
    advise_on_search(out, report);
    if (report->problem)
        html(out, "<li class=bad>The corpus was not replayed: %s.", report->problem);
    else
        advise_on_guest(out, &report->profile, report_main_side(report)->view.totals.input);
    note_gaps(out, &report->profile.totals);
    html(out, "</ul></section>\n");
}
