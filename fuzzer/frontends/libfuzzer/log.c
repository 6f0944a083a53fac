#include "fuzzer/frontends/libfuzzer/log.h"

#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <unistd.h>

#include "fuzzer/base/limits.h"
#include "fuzzer/base/text.h"
#include "fuzzer/campaign/storage/totals.h"
#include "fuzzer/engine/execute/sanitizer.h"
#include "instrument/modules.h"

enum { MASK_STDOUT = 1, MASK_STDERR = 2 };

static FILE *spared;

FILE *log_stream(void) {
    return spared ? spared : stderr;
}

/* In one write, since the target writes to the same place from another process. */
void log_line(const char *format, ...) {
    char line[2 * PATH_MAX], shown[4 * sizeof line] = "";
    FORMAT_ARGUMENTS(line, format);
    FILE *out = fmemopen(shown, sizeof shown, "w");
    if (!out) abort();
    text_print_lines(out, line);
    fclose(out);
    fprintf(log_stream(), "%s\n", shown);
}

bool log_has_lost_reader(void) {
    struct pollfd streams[] = {{.fd = STDOUT_FILENO}, {.fd = STDERR_FILENO}};
    return poll(streams, COUNT_OF(streams), 0) > 0;
}

int log_error(const Error *error) {
    log_line("ERROR: %s", error->text);
    return EXIT_FAILURE;
}

void log_discard_target_output(const Flags *flags) {
    fflush(stdout);
    if (flags->close_fd_mask & MASK_STDOUT) file_redirect_to_null(STDOUT_FILENO);
    if (!(flags->close_fd_mask & MASK_STDERR)) return;
    int copy = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO);
    if (!(spared = fdopen(copy, "w"))) return;
    setvbuf(spared, NULL, _IONBF, 0);
    if (__sanitizer_set_report_fd) __sanitizer_set_report_fd((void *)(intptr_t)copy);
    file_redirect_to_null(STDERR_FILENO);
}

void log_start(const Settings *settings, const CoverageMap *map) {
    log_line("INFO: Seed: %lu", settings->seed);
    FILE *out = log_stream();
    fprintf(out, "INFO: Loaded %u modules   (%lu inline 8-bit counters): ", map->module_count,
            modules_edge_count(map));
    for (const Module *module = map->modules; module < map->modules + map->module_count; module++)
        fprintf(out, "%u [%p, %p), ", module->edges, (void *)module->section,
                (void *)(module->section + module->edges));
    fputc('\n', out);
}

void log_seeds(const Listing *seeds, uint64_t memory) {
    if (!seeds->list.count)
        log_line("INFO: A corpus is not provided, starting from an empty corpus");
    else
        log_line("INFO: seed corpus: files: %zu min: %zub max: %zub total: %zub rss: %luMb",
                 seeds->list.count, seeds->list.items[0].size, seeds->largest, seeds->bytes,
                 memory / MEBIBYTE);
}

uint64_t figures_speed(const Figures *figures) {
    return figures->seconds > 0 ? (uint64_t)((double)figures->executions / figures->seconds) : 0;
}

void log_event(const char *event, const Figures *figures) {
    size_t bytes = figures->entry_bytes;
    unsigned shift = bytes < 1 << 14 ? 0 : bytes < 1 << 24 ? 10 : 20;
    static const char *const units[] = {"b", "Kb", "Mb"};
    log_line("#%lu\t%-6s cov: %lu ft: %lu corp: %zu/%zu%s exec/s: %lu rss: %luMb",
             figures->executions, event, figures->coverage.edges, coverage_sum(&figures->coverage),
             figures->entries, bytes >> shift, units[shift / 10], figures_speed(figures),
             figures->memory / MEBIBYTE);
}

void log_final_stats(const Figures *figures) {
    log_line("stat::number_of_executed_units: %lu", figures->executions);
    log_line("stat::average_exec_per_sec:     %lu", figures_speed(figures));
    log_line("stat::new_units_added:          %zu", figures->added);
    log_line("stat::slowest_unit_time_sec:    %lu", (uint64_t)figures->slowest);
    log_line("stat::peak_rss_mb:              %lu", figures->peak_memory / MEBIBYTE);
}
