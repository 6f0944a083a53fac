#include "fuzzer/tools/ui/summary.h"

#include "fuzzer/base/text.h"
#include "fuzzer/tools/ui/progress.h"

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

static const char *const input_lines[INPUT_KINDS] = {
    [INPUT_DATA] = "Input: data, for a fixed program",
    [INPUT_PROGRAM] = "Input: program, which the target interprets",
};

void summary_print(const Totals *totals, const Registry *registry, const char *state) {
    double executions = (double)totals->executions;
    printf("Campaign %s: %lu executions in %.1f s (%s/s)", state, totals->executions,
           totals->seconds,
           text_count(totals->seconds > 0 ? executions / totals->seconds : 0).text);
    if (totals->rejected) printf(", %.1f%% accepted", totals_accepted_percent(totals));
    printf("\nCorpus: %lu inputs. Features: ", totals->corpus_size);
    progress_print_features(stdout, &totals->coverage);
    if (input_lines[totals->input]) printf("\n%s", input_lines[totals->input]);
    printf("\nFindings: %zu\n", registry->count);
    for (size_t i = 0; i < registry->known.count; i++)
        if (!registry->known.items[i]->ignored) print_finding(registry, registry->known.items[i]);
}
