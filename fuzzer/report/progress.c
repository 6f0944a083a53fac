#include "fuzzer/report/progress.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include "fuzzer/base/text.h"

enum { LONGEST_SILENCE = 60 };

void progress_print_features(FILE *out, const Coverage *coverage) {
    for (Domain domain = 0; domain < DOMAIN_COUNT; domain++)
        if (domain == 0 || coverage->features[domain])
            fprintf(out, "%s%s %lu", domain ? ", " : "", domain_names[domain],
                    coverage->features[domain]);
}

static void print_status(FILE *out, const Progress *progress, const Totals *totals) {
    double speed = (double)(totals->executions - progress->last.executions) /
                   (totals->seconds - progress->last.seconds);
    fprintf(out, "%4.0fs  %s runs (%s/s)  findings %lu  corpus %lu  ", totals->seconds,
            text_count((double)totals->executions).text, text_count(speed).text, totals->findings,
            totals->corpus_size);
    progress_print_features(out, &totals->coverage);
    if (totals->rejected)
        fprintf(out, "  accepted %.0f%%",
                100 - 100 * (double)totals->rejected / (double)totals->executions);
}

void progress_show(Progress *progress, const Totals *totals) {
    struct winsize screen;
    bool on_terminal = ioctl(STDERR_FILENO, TIOCGWINSZ, &screen) == 0;
    if (!on_terminal && totals->seconds < progress->next_line) return;
    char line[256] = "";
    FILE *out = fmemopen(line, sizeof line - 1, "w");
    if (!out) return;
    print_status(out, progress, totals);
    fclose(out);

    /* A line that wrapped could not be drawn over. */
    if (on_terminal)
        fprintf(stderr, "\r%.*s\033[K", screen.ws_col ? screen.ws_col - 1 : 79, line);
    else
        fprintf(stderr, "%s\n", line);
    if (progress->first_seconds == 0) progress->first_seconds = totals->seconds;
    double running = totals->seconds - progress->first_seconds;
    progress->next_line = totals->seconds + MIN(MAX(running / 2, 1), LONGEST_SILENCE);
    progress->on_screen = on_terminal;
    progress->last = *totals;
}

void progress_end(Progress *progress) {
    if (progress->on_screen) fputs("\r\033[K", stderr);
    progress->on_screen = false;
}
