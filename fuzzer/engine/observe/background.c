#include "fuzzer/engine/observe/background.h"

#include <sys/stat.h>

#include "fuzzer/engine/observe/edges.h"

enum {
    STARTS_FUNCTION = 1, /* a flag in SanitizerCoverage's table */
    MOST_DOUBLINGS = 4,  /* of a pause, to meet a thread that seldom wakes */
    MOST_REPORTS = 3,    /* more would say nothing new */
};

static const double settling_seconds = 0.025; /* to finish the last input, on a busy machine */
static const double shortest_watch = 0.02, longest_pause = 0.3;
static const double pause_share = 0.02;
static const double free_seconds = 0.06; /* so that a thread that the first input starts is seen */

static void note_function(BackgroundReport *report, const Module *module, size_t edge) {
    while (edge && !(module->pcs[2 * edge + 1] & STARTS_FUNCTION)) edge--;
    for (size_t i = 0; i < MOST_BACKGROUND_FUNCTIONS; i++) {
        if (!report->functions[i]) report->functions[i] = module->pcs[2 * edge];
        if (report->functions[i] == module->pcs[2 * edge]) return;
    }
}

static size_t ignore_edges(Feedback *feedback, BackgroundReport *report) {
    const CoverageMap *map = feedback->executor->map;
    size_t total = 0;
    for (const Module *module = map->modules; module < map->modules + map->module_count; module++) {
        if (!module->counters) continue;
        const EdgeHit *hits;
        size_t count = edges_ignore_moved(feedback->observer_states[DOMAIN_EDGES], module, &hits);
        for (size_t i = 0; module->pcs && i < count; i++)
            note_function(report, module, hits[i].index);
        total += count;
    }
    return total;
}

static void ignore_comparisons(FeatureSet *features, const ComparisonLog *log) {
    for (uint32_t i = 0; i < log_count(log); i++) {
        uint16_t site = log->entries[i].site;
        features->background_comparisons[site / 8] |= 1U << site % 8;
    }
}

/* Returns whether an edge moved that was not ignored yet. */
static bool watch(Feedback *feedback, double seconds, BackgroundReport *report) {
    map_begin_logging(true);
    clock_sleep(seconds);
    ignore_comparisons(feedback->features, &feedback->executor->map->log);
    return ignore_edges(feedback, report);
}

static bool is_due(Background *background) {
    double now = clock_now();
    if (!background->first_pause) background->first_pause = now;
    return background->paused_seconds <
           free_seconds + pause_share * (now - background->first_pause);
}

/* glibc keeps this from 2.32 on. Before that, it takes a system call to find out. */
/* NOLINTNEXTLINE(bugprone-reserved-identifier): the C library's */
extern char __libc_single_threaded __attribute__((weak));

static bool may_have_threads(void) {
    enum { LINKS_WITH_ONE_THREAD = 3 };
    if (&__libc_single_threaded) return !__libc_single_threaded;
    struct stat tasks;
    return stat("/proc/self/task", &tasks) != 0 || tasks.st_nlink > LINKS_WITH_ONE_THREAD;
}

void background_check(Background *background, Feedback *feedback, Channel *channel) {
    Executor *executor = feedback->executor;
    if (background->is_checked || !executor->harness || !may_have_threads() ||
        !executor->map->module_count || !feedback->features->settings->domains ||
        !is_due(background))
        return;
    double start = clock_now();
    clock_sleep(settling_seconds);
    executor_discard_run(executor);

    BackgroundReport report = {0};
    double seconds = shortest_watch * (1U << MIN(background->quiet_pauses, MOST_DOUBLINGS));
    bool is_noisy = watch(feedback, seconds, &report);
    /* A thread takes some of its edges seldom, so the watch goes on while it shows new ones. */
    for (bool moves = is_noisy; moves && clock_now() - start < longest_pause;)
        moves = watch(feedback, seconds, &report);
    executor_discard_run(executor);

    background->is_checked = true;
    background->quiet_pauses += !is_noisy;
    background->paused_seconds += clock_now() - start;
    if (is_noisy && background->reports++ < MOST_REPORTS)
        channel_send(channel, MESSAGE_BACKGROUND, BYTES_OF(report));
}
