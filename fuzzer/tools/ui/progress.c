#include "fuzzer/tools/ui/progress.h"

#include "fuzzer/base/clock.h"
#include "fuzzer/base/meter.h"
#include "fuzzer/base/text.h"

void progress_print_features(FILE *out, const Coverage *coverage) {
    for (Domain domain = 0; domain < DOMAIN_COUNT; domain++)
        if (domain == 0 || coverage->features[domain])
            fprintf(out, "%s%s %lu", domain ? ", " : "", domain_names[domain],
                    coverage->features[domain]);
}

static void print_line(FILE *out, const Snapshot *snapshot, double speed) {
    const Totals *totals = snapshot->totals;
    fprintf(out, "%4.0fs  %s runs (%s/s)  findings %lu  corpus %lu  ", totals->seconds,
            text_count((double)totals->executions).text, text_count(speed).text, totals->findings,
            totals->corpus_size);
    progress_print_features(out, &totals->coverage);
    if (totals->endings.rejected)
        fprintf(out, "  accepted %.0f%%", totals_accepted_percent(totals));
    if (totals_know_finishing(totals))
        fprintf(out, "  finished %.0f%%", totals_finished_percent(totals));
    if (snapshot->loaded < snapshot->inputs)
        fprintf(out, "  loading %zu of %zu inputs", snapshot->loaded, snapshot->inputs);
    else if (snapshot->idle >= 1)
        fprintf(out, "  nothing new for %s", text_duration(snapshot->idle).text);
    fputc('\n', out);
}

void progress_start(Progress *progress, const Totals *totals) {
    *progress = (Progress){.began = clock_now(), .totals = *totals};
}

/* Other writers' figures arrive in bursts, so the runs are divided by the seconds that were
 * reported with them, and not by the time on our own clock. */
static double speed_since(const Totals *before, const Totals *now) {
    if (now->executions < before->executions || now->seconds <= before->seconds) return 0;
    return (double)(now->executions - before->executions) / (now->seconds - before->seconds) *
           (double)now->running;
}

void progress_show(Progress *progress, const Snapshot *snapshot) {
    Terminal terminal = terminal_measure();
    double now = clock_now();
    if (!terminal.columns && now < progress->next_line) return;
    double speed = speed_since(&progress->totals, snapshot->totals);
    terminal.columns ? screen_draw(terminal, snapshot, speed) : print_line(stderr, snapshot, speed);
    progress->totals = *snapshot->totals;
    progress->next_line = now + meter_silence(now - progress->began, 1);
}
