#include "fuzzer/cli/commands.h"
#include "fuzzer/report/summary.h"

bool campaign_view_read(CampaignView *view, const Settings *settings, const char *folder,
                        Error *error) {
    Path stats = path_format("%s/stats.json", folder);
    if (!path_exists(stats.text))
        return fail(error, "%s is not a campaign folder: it has no stats.json", folder);
    view->registry = (Registry){
        .arena = arena_create(),
        .plan.folder = {.settings = settings, .root = path_format("%s/findings", folder)},
    };
    if (!view->registry.arena) return fail(error, "cannot reserve memory: %m");
    return totals_read(stats.text, &view->totals, error) &&
           registry_load(&view->registry, false, error);
}

int command_status(Settings *settings) {
    CampaignView view;
    Error error;
    if (!campaign_view_read(&view, settings, settings->operands.items[0], &error))
        return error_report(&error);
    if (settings->json) {
        json_t *json = totals_to_json(&view.totals);
        json_dumpf(json, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(10));
        json_decref(json);
        putchar('\n');
    } else {
        summary_print(&view.totals, &view.registry, "so far");
    }
    return STATUS_OK;
}
