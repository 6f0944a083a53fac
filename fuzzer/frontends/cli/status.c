/* lpcfuzz status: a campaign's figures, for people or as JSON. */
#include "fuzzer/base/clock.h"
#include "fuzzer/base/text.h"
#include "fuzzer/campaign/storage/view.h"
#include "fuzzer/frontends/cli/commands.h"
#include "fuzzer/tools/ui/summary.h"

static void print_json(const CampaignView *view) {
    json_t *json = totals_to_json(&view->totals, &view->warnings);
    json_dumpf(json, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(JSON_DIGITS));
    json_decref(json);
    putchar('\n');
}

static void print_text(const CampaignView *view) {
    summary_print(&view->totals, &view->registry, view->totals.running ? "running" : "not running");
    if (view->totals.writers > 1)
        printf("Writers: %zu, of which %zu running\n", view->totals.writers, view->totals.running);
    if (view->totals.running && view->totals.last_gain > 0)
        printf("Last gain: %s ago\n", text_duration(clock_date() - view->totals.last_gain).text);
    for (size_t i = 0; i < view->warnings.count; i++)
        text_print_line(stdout, "Warning: %s", view->warnings.items[i]);
}

int command_status(Settings *settings) {
    CampaignView view;
    Error error;
    if (!campaign_view_read(&view, settings, settings->operands.items[0], &error))
        return error_report(&error);
    (settings->json ? print_json : print_text)(&view);
    return STATUS_OK;
}
