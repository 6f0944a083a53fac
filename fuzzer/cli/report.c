/* lpcfuzz report: a campaign's figures and findings as a page. */
#include "fuzzer/base/text.h"
#include "fuzzer/campaign/view.h"
#include "fuzzer/cli/commands.h"
#include "fuzzer/page/html.h"

static bool write_page(const CampaignView *view, const char *path, Error *error) {
    FILE *out = fopen(path, "we");
    if (!out) return fail(error, "cannot write %s: %m", path);
    html(out, "<!doctype html><meta charset=utf-8><title>%s</title>", view->root.text);
    html(out, "<p>%lu executions reached %lu host edges and %lu guest pcs.<ul>",
         view->totals.executions, view->totals.coverage.edges, view->totals.coverage.guest_pcs);
    for (size_t i = 0; i < view->registry.known.count; i++)
        html(out, "<li>%s", view->registry.known.items[i]->finding.record.identity.summary);
    html(out, "</ul>\n");
    return fclose(out) == 0 || fail(error, "cannot write %s: %m", path);
}

int command_report(Settings *settings) {
    CampaignView view;
    Error error;
    const char *folder = settings->operands.items[0];
    Path path = path_format(settings->out ? "%s" : "%s/report.html",
                            settings->out ? settings->out : folder);
    if (settings->lcov) fail(&error, "--lcov is not implemented");
    if (settings->lcov || !campaign_view_read(&view, settings, folder, &error) ||
        !write_page(&view, path.text, &error))
        return error_report(&error);
    text_print(stdout, path.text);
    putchar('\n');
    return STATUS_OK;
}
