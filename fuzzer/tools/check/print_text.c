/* The result of a check as text: the figures, each site, and then the notes and problems. */
#include <string.h>

#include "fuzzer/base/text.h"
#include "fuzzer/tools/check/diagnose.h"
#include "fuzzer/tools/check/slowness.h"

enum { SHOWN_FUNCTIONS = 5 };

static const double least_shown_wait = 0.05;

static const char *const input_texts[INPUT_KINDS] = {
    [INPUT_AUTO] = "unknown: the campaign has not recorded it",
    [INPUT_DATA] = "data, for a fixed guest",
    [INPUT_PROGRAM] = "program, which the target interprets",
};

/* It is rounded down, so that 100% means all. */
static double percent(uint64_t part, uint64_t whole) {
    uint64_t tenths = whole ? 1000 * part / whole : 0;
    return (double)tenths / 10;
}

static void print_endings(const Totals *campaign) {
    uint64_t runs = totals_unfaulted(campaign);
    printf("Accepted     %.1f%%\n", percent(runs - MIN(campaign->endings.rejected, runs), runs));
    if (totals_know_finishing(campaign))
        printf("Finished     %.1f%%\n", percent(MIN(campaign->endings.finished, runs), runs));
}

static void print_figures(const Facts *facts) {
    const Totals *campaign = &facts->campaign;
    const ReplayFacts *replay = &facts->replay;
    printf("Input        %s\n", input_texts[campaign->input]);
    printf("Edges        %lu instrumented, %lu reached\n", facts->total_edges,
           campaign->coverage.edges);
    printf("Speed        %s executions/s (%lu in %.1f s)\n", text_count(facts_speed(facts)).text,
           campaign->executions, campaign->seconds);
    print_endings(campaign);
    printf("Step budget  spent by %zu of %zu entries and %zu of %zu one-byte changes\n",
           replay->spent_budget, replay->entries, facts->probes_spent_budget, facts->probes);
    printf("Replay       %zu of %zu entries (%.1f%%) have the same features in %d runs, in %d "
           "processes\n",
           replay->same, replay->entries, percent(replay->same, replay->entries), RUNS_PER_ENTRY,
           MEASUREMENTS);
    if (replay->same_but_for_counts > replay->same)
        printf("             %.1f%% if hit counts are left out\n",
               percent(replay->same_but_for_counts, replay->entries));
}

static void print_functions(const Facts *facts) {
    for (size_t i = 0; i < MIN(facts->functions.count, SHOWN_FUNCTIONS); i++) {
        printf("%-13s", i ? "" : "Least stable");
        text_print(stdout, facts->functions.items[i].name);
        printf(" (edges that differ: %zu)\n", facts->functions.items[i].edges);
    }
}

static Path format_seconds(double seconds) {
    if (seconds < 1e-3) return path_format("%.1f us", seconds * 1e6);
    return seconds < 1 ? path_format("%.1f ms", seconds * 1e3) : path_format("%.1f s", seconds);
}

static void print_share(double share, unsigned depth, SampledFunction function,
                        const char *caller) {
    printf("  %3.0f%%  %*s", 100 * share, 2 * (int)depth, "");
    text_print(stdout, function.name);
    /* A name that is made from an offset already starts with its library's. */
    if (function.origin && strncmp(function.name, function.origin, strlen(function.origin)) != 0)
        text_print(stdout, path_format(" [%s]", function.origin).text);
    if (caller) text_print(stdout, path_format(", called by %s", caller).text);
    putchar('\n');
}

static void print_time(const TimeProfile *time) {
    if (!time->runs) return;
    printf("Run time     %s for an entry", format_seconds(time->run_seconds).text);
    if (time->start_up.seconds > 0)
        printf(", %s for %s", format_seconds(time->start_up.seconds).text,
               time->start_up.is_of_empty_input ? "the empty input" : "a single newline");
    putchar('\n');
    bool waits = time->waiting_share >= least_shown_wait;
    if (waits || time->functions.count) puts("\nTime by function");
    if (waits)
        printf("  %3.0f%%  %s\n", 100 * time->waiting_share, wait_names[time->wait_kind].phrase);
    for (size_t i = 0; i < time->functions.count; i++) {
        const HotFunction *hot = &time->functions.items[i];
        print_share(hot->share, 0, hot->function, hot->caller);
    }
    if (time->calls.count) puts("\nTime by call, with all that it calls");
    for (size_t i = 0; i < time->calls.count; i++) {
        const HotCall *call = &time->calls.items[i];
        print_share(call->share, call->depth, call->function, NULL);
    }
    if (time->lacks_names)
        puts("  For names in place of offsets, install llvm-symbolizer and do not strip the "
             "target.");
}

static void print_site(const SiteFacts *site) {
    fputs("  ", stdout);
    text_print(stdout, site->name);
    if (!site_has_fired(site)) {
        puts("\n    never fired");
        return;
    }
    printf("\n    fired in %zu entries, ", site->entries);
    site->unstable ? printf("unstable in %zu", site->unstable) : printf("stable");
    if (site->is_step && !site->unstable) fputs("; unit ids repeat", stdout);
    if (site_is_probed(site))
        printf("; new in %.1f%% of one-byte changes\n",
               percent(site->probes_with_new_value, site->probes));
    else
        puts("; too few accepted changes reached it to judge noise");
}

/* The guest's dispatch comes first, since a large interpreter has dozens of other guesses. */
static void print_guesses(const Facts *facts, bool steps) {
    FOR_EACH_SITE (facts) {
        if (!site_name_is_guess(site->name) || site->is_step != steps) continue;
        if (!site_has_fired(site)) {
            text_print_line(stdout, "  %s: yields nothing", site->name);
            continue;
        }
        text_print_line(stdout, "  %s: %zu %s in %zu entries, %s", site->name, site->values,
                        steps ? "guest pcs and heights" : "states", site->entries,
                        site->unstable ? "unstable" : "stable");
    }
}

static void print_sites(const Facts *facts) {
    size_t guesses = 0;
    FOR_EACH_SITE (facts) guesses += site_name_is_guess(site->name);
    if (guesses < facts->sites.count) puts("\nAnnotations");
    FOR_EACH_SITE (facts)
        if (!site_name_is_guess(site->name)) print_site(site);
    if (guesses) puts("\nFound by -flpc-auto");
    print_guesses(facts, true);
    print_guesses(facts, false);
}

static void print_faults(const Survey *survey) {
    if (survey->fault_count) puts("\nFault points");
    for (size_t i = 0; i < survey->fault_count; i++) {
        const FaultFacts *fault = &survey->faults[i];
        text_print_line(stdout, "  %s: %lu point%s in %lu context%s", fault->name, fault->points,
                        fault->points == 1 ? "" : "s", fault->contexts,
                        fault->contexts == 1 ? "" : "s");
    }
}

static void print_diagnoses(const Diagnoses *diagnoses, bool problems) {
    for (size_t i = 0; i < diagnoses->list.count; i++) {
        const Diagnosis *diagnosis = &diagnoses->list.items[i];
        if (diagnosis->is_problem != problems) continue;
        fputs(problems ? "\nProblem: " : "\nNote: ", stdout);
        if (diagnosis->site) text_print(stdout, path_format("%s: ", diagnosis->site->name).text);
        text_print(stdout, diagnosis->text);
        printf(".\n  %s\n", diagnosis->advice);
    }
}

void check_print_text(const Facts *facts, const Diagnoses *diagnoses) {
    fputs("Target       ", stdout);
    text_print(stdout, facts->settings.target);
    putchar('\n');
    if (facts->instrumented) {
        print_figures(facts);
        print_functions(facts);
        print_time(&facts->time);
        print_sites(facts);
        print_faults(&facts->survey);
    }
    print_diagnoses(diagnoses, false);
    print_diagnoses(diagnoses, true);
    if (diagnoses->problems)
        printf("\n%zu problem%s found.\n", diagnoses->problems, diagnoses->problems > 1 ? "s" : "");
    else if (diagnoses->may_be_stuck)
        puts(
            "\nThe annotations are sound, but the search may be stuck on the guest's comparisons.");
    else
        puts("\nNo problem found.");
}
