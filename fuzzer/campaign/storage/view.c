#include "fuzzer/campaign/storage/view.h"

/* With several writers, stats.json may be out of date, so their own files are added up. */
static void add_up_writers(CampaignView *view) {
    Sum sum = {.arena = view->arena};
    FOR_EACH_FILE (writer, "%s/writers", view->root.text) sum_add_writer(&sum, writer.path.text);
    view->warnings = sum.warnings;
    view->totals.writers = sum.totals.writers;
    view->totals.running = sum.totals.running;
    if (sum.totals.writers < 2) return;
    view->totals = sum.totals;
    FOR_EACH_FILE (entry, "%s/corpus", view->root.text) view->totals.corpus_size++;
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

Timeline campaign_view_timeline(const CampaignView *view) {
    ARRAY(Timeline) timelines = {0};
    FOR_EACH_FILE (writer, "%s/writers", view->root.text) {
        Timeline timeline = {.arena = view->arena};
        timeline_read(&timeline, path_format("%s/timeline.jsonl", writer.path.text).text);
        ARRAY_PUSH(view->arena, &timelines, timeline);
    }
    Timeline sum = {.arena = view->arena};
    timeline_sum(&sum, timelines.items, timelines.count);
    return sum;
}

bool campaign_view_invocation(const CampaignView *view, Invocation *invocation, Error *error) {
    return invocation_read_latest(invocation, view->arena, view->root.text, error);
}
