#include "fuzzer/tools/ui/summary.h"

#include <libgen.h>

#include "fuzzer/base/text.h"
#include "fuzzer/tools/ui/never_entered.h"
#include "fuzzer/tools/ui/progress.h"

enum { SHOWN_NULLS = 3, SHOWN_OF_LOWER_RANK = 5, SHOWN_CLOSED = 10 };

static void print_finding(const Registry *registry, const KnownFinding *known) {
    const FindingRecord *record = &known->finding.record;
    printf("  %s%s: ", failure_kind_names[record->kind], known->is_new ? " (new)" : "");
    text_print(stdout, record->identity.summary);
    if (record->reproduction != REPRODUCES_ALONE)
        printf("\n    %s", reproduction_sentences[record->reproduction]);
    fputs("\n    ", stdout);
    text_print(stdout,
               finding_path(&registry->plan.folder, record->identity.id, "report.txt").text);
    fputc('\n', stdout);
}

/* The name of the fault whose null pointer the target used at once; "" for any other finding. */
static const char *unchecked_fault(const KnownFinding *known) {
    const FindingRecord *record = &known->finding.record;
    bool is_such = registry_counts(known) && record->is_null_at_fault && record->faults.count;
    return is_such ? record->faults.faults[record->faults.count - 1].name : "";
}

static size_t count_unchecked(const Registry *registry, const char *name, size_t end) {
    size_t count = 0;
    for (size_t i = 0; i < end; i++)
        count += strcmp(unchecked_fault(registry->known.items[i]), name) == 0;
    return count;
}

/* A target that never checks an allocation has a finding for each, which would bury the others. */
static void print_unchecked(const Registry *registry, const char *name) {
    size_t count = count_unchecked(registry, name, registry->known.count), shown = 0;
    text_print_line(stdout, "Of these, %zu use%s a null pointer right after the fault %s:", count,
                    count == 1 ? "s" : "", name);
    for (size_t i = 0; i < registry->known.count && shown < SHOWN_NULLS; i++) {
        if (strcmp(unchecked_fault(registry->known.items[i]), name) != 0) continue;
        print_finding(registry, registry->known.items[i]);
        shown++;
    }
    if (count > shown) printf("  and %zu more, which lpcfuzz report lists\n", count - shown);
    text_print_line(stdout, "  If the target is not meant to survive it, fuzz with --faults -%s",
                    name);
}

static bool has_rank(const KnownFinding *known, FindingRank rank) {
    return registry_is_open(known) && known->finding.record.identity.rank == rank;
}

static void print_findings(const Registry *registry) {
    for (size_t i = 0; i < registry->known.count; i++) {
        const KnownFinding *known = registry->known.items[i];
        if (has_rank(known, RANK_LIKELY) && !*unchecked_fault(known))
            print_finding(registry, known);
    }
    for (size_t i = 0; i < registry->known.count; i++) {
        const char *name = unchecked_fault(registry->known.items[i]);
        if (*name && !count_unchecked(registry, name, i)) print_unchecked(registry, name);
    }
}

static void print_rank(const Registry *registry, FindingRank rank, const char *title) {
    size_t count = 0, shown = 0;
    FOR_EACH_FINDING (known, registry) count += has_rank(known, rank);
    if (count) printf("%s: %zu\n", title, count);
    FOR_EACH_FINDING (known, registry)
        if (has_rank(known, rank) && shown++ < SHOWN_OF_LOWER_RANK) print_finding(registry, known);
    if (count > SHOWN_OF_LOWER_RANK)
        printf("  and %zu more, which lpcfuzz report lists\n", count - SHOWN_OF_LOWER_RANK);
}

static void print_closed(const Registry *registry, Reproduction status, const char *title) {
    size_t count = 0, shown = 0;
    FOR_EACH_FINDING (known, registry)
        count += !known->ignored && known->finding.record.reproduction == status;
    if (count) printf("%s: %zu\n", title, count);
    FOR_EACH_FINDING (known, registry)
        if (!known->ignored && known->finding.record.reproduction == status &&
            shown++ < SHOWN_CLOSED)
            print_finding(registry, known);
    if (count > SHOWN_CLOSED)
        printf("  and %zu more, which lpcfuzz report lists\n", count - SHOWN_CLOSED);
}

static const char *const input_lines[INPUT_KINDS] = {
    [INPUT_DATA] = "Input: data, for a fixed guest",
    [INPUT_PROGRAM] = "Input: program, which the target interprets",
};

void summary_print(const Totals *totals, const Registry *registry, const char *state) {
    double executions = (double)totals->executions;
    printf("Campaign %s: %lu executions in %.1f s (%s/s)", state, totals->executions,
           totals->seconds,
           text_count(totals->seconds > 0 ? executions / totals->seconds : 0).text);
    if (totals->endings.rejected) printf(", %.1f%% accepted", totals_accepted_percent(totals));
    if (totals_know_finishing(totals)) printf(", %.1f%% finished", totals_finished_percent(totals));
    printf("\nCorpus: %lu inputs. Features: ", totals->corpus_size);
    progress_print_features(stdout, &totals->coverage);
    if (input_lines[totals->input]) printf("\n%s", input_lines[totals->input]);
    printf("\nFindings: %zu\n", registry->count);
    print_findings(registry);
    print_rank(registry, RANK_DOUBTFUL, "Of these, doubtful, as the caller may be at fault");
    print_rank(registry, RANK_SET_APART, "Set apart and not counted, as they need extreme values");
    print_closed(registry, REPRODUCES_OTHER_BUG, "Changed");
    print_closed(registry, REPRODUCES_NO_LONGER, "Fixed");
    Path findings = registry->plan.folder.root;
    never_entered_print(dirname(findings.text));
}
