#include "fuzzer/campaign/storage/view.h"

#include <dirent.h>
#include <sys/stat.h>

#include "fuzzer/base/clock.h"

static void take_writer(void *sum, const char *folder) {
    sum_add_writer(sum, folder);
}

static uint64_t count_files(const char *path) {
    uint64_t count = 0;
    DIR *folder = opendir(path);
    for (const struct dirent *entry; folder && (entry = readdir(folder));)
        count += entry->d_name[0] != '.';
    if (folder) closedir(folder);
    return count;
}

/* With several writers, stats.json is only the last that one of them knew. */
static void add_up_writers(CampaignView *view) {
    Sum sum = {.arena = view->arena};
    writers_visit(view->root.text, take_writer, &sum);
    view->warnings = sum.warnings;
    view->totals.writers = sum.totals.writers;
    view->totals.running = sum.totals.running;
    if (sum.totals.writers < 2) return;
    view->totals = sum.totals;
    view->totals.corpus_size = count_files(path_format("%s/corpus", view->root.text).text);
    view->totals.findings = view->registry.count;
}

bool campaign_view_read(CampaignView *view, const Settings *settings, const char *folder,
                        Error *error) {
    Path stats = path_format("%s/stats.json", folder);
    if (!path_exists(stats.text))
        return fail(error, "%s is not a campaign folder: it has no stats.json", folder);
    *view = (CampaignView){.arena = arena_create(error), .root = path_format("%s", folder)};
    if (!view->arena) return false;
    view->registry = (Registry){
        .arena = view->arena,
        .plan.folder = {.settings = settings, .root = path_format("%s/findings", folder)},
    };
    if (!totals_read(stats.text, &view->totals, error) ||
        !registry_load(&view->registry, false, error))
        return false;
    add_up_writers(view);
    return true;
}

typedef struct {
    Arena *arena;
    ARRAY(Timeline) list;
} Timelines;

static void take_timeline(void *context, const char *folder) {
    Timelines *timelines = context;
    Timeline timeline = {.arena = timelines->arena};
    timeline_read(&timeline, path_format("%s/timeline.jsonl", folder).text);
    ARRAY_PUSH(timelines->arena, &timelines->list, timeline);
}

Timeline campaign_view_timeline(const CampaignView *view) {
    Timelines timelines = {.arena = view->arena};
    writers_visit(view->root.text, take_timeline, &timelines);
    Timeline sum = {.arena = view->arena};
    timeline_sum(&sum, timelines.list.items, timelines.list.count);
    return sum;
}

typedef struct {
    Path path;
    double written;
} LatestCommand;

static void take_command(void *context, const char *folder) {
    LatestCommand *latest = context;
    Path path = path_format("%s/command", folder);
    struct stat info;
    if (stat(path.text, &info) == 0 && clock_seconds(info.st_mtim) >= latest->written)
        *latest = (LatestCommand){path, clock_seconds(info.st_mtim)};
}

bool campaign_view_invocation(const CampaignView *view, Invocation *invocation, Error *error) {
    LatestCommand latest = {0};
    writers_visit(view->root.text, take_command, &latest);
    if (*latest.path.text) return invocation_read(invocation, view->arena, latest.path.text, error);
    return fail(error, "%s does not say which target it fuzzed", view->root.text);
}
