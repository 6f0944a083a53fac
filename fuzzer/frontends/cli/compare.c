/* lpcfuzz compare, and lpcfuzz demo: two campaigns from the same start, side by side. */
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "fuzzer/base/text.h"
#include "fuzzer/campaign/failure/failure_text.h"
#include "fuzzer/campaign/launch/launch.h"
#include "fuzzer/campaign/storage/view.h"
#include "fuzzer/frontends/cli/commands.h"

#define DEFAULT_SECONDS "10"

enum { SHOWN_INPUT_BYTES = 256 };

static bool holds_a_side(const char *folder) {
    return path_exists(path_format("%s/%s", folder, sides[0].feedback).text) ||
           path_exists(path_format("%s/%s", folder, sides[1].feedback).text);
}

/* A resumed campaign would not be the same start, so the folder must be new. */
static bool choose_folder(const Settings *settings, Path *folder, Error *error) {
    if (settings->out) {
        *folder = path_format("%s", settings->out);
        return !holds_a_side(folder->text) ||
               fail(error, "%s already holds a comparison; remove it or choose another --out",
                    folder->text);
    }
    Path stem = default_campaign_folder(settings);
    *folder = path_format("%s-compare", stem.text);
    for (unsigned number = 2; holds_a_side(folder->text); number++)
        *folder = path_format("%s-compare-%u", stem.text, number);
    return true;
}

/* Returns the campaign's exit status. It has said what was wrong, if anything was. */
static int run_side(Settings *settings, const char *feedback, const char *folder) {
    Error error;
    fflush(NULL);
    pid_t child = fork();
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGTERM);
        file_redirect_to_null(STDOUT_FILENO); /* the table stands in for its summary */
        if (option_set(settings, "feedback", feedback, &error) &&
            option_set(settings, "out", folder, &error))
            launch("run", settings, &error);
        _exit(error_report(&error));
    }
    int status;
    if (child > 0 && waitpid(child, &status, 0) == child && WIFEXITED(status))
        return WEXITSTATUS(status);
    fail(&error, "the campaign in %s did not end by itself", folder);
    return error_report(&error);
}

static const FindingRecord *first_finding(const CampaignView *view) {
    const FindingRecord *first = NULL;
    for (size_t i = 0; i < view->registry.known.count; i++) {
        const FindingRecord *record = &view->registry.known.items[i]->finding.record;
        if (!first || record->seconds < first->seconds) first = record;
    }
    return first;
}

static void print_table(const CampaignView views[SIDES]) {
#define ROW(title, format, value)                                                                  \
    printf("\n%-26s", title);                                                                      \
    for (const CampaignView *view = views; view < views + SIDES; view++)                           \
    printf("%14s", path_format(format, value).text)

    ROW("", "%s", sides[view - views].title);
    ROW("seconds", "%.2f", view->totals.seconds);
    ROW("executions", "%lu", view->totals.executions);
    ROW("host edges reached", "%lu", view->totals.coverage.edges);
    ROW("guest pcs reached", "%lu", view->totals.coverage.guest_pcs);
    ROW("corpus", "%lu", view->totals.corpus_size);
    ROW("findings", "%lu", view->totals.findings);
    ROW("seconds to first finding", "%s",
        first_finding(view) ? path_format("%.2f", first_finding(view)->seconds).text : "-");
    putchar('\n');
}

static void print_findings(const Settings *settings, const CampaignView *view, const char *title) {
    uint8_t buffer[SHOWN_INPUT_BYTES + 1];
    Input input = {buffer, 0, sizeof buffer};
    Error ignored;
    for (size_t i = 0; i < view->registry.known.count; i++) {
        const Identity *identity = &view->registry.known.items[i]->finding.record.identity;
        Path path = finding_path(&view->registry.plan.folder, identity->id, "input");
        putchar('\n');
        text_print_line(stdout, "Found with %s: %s", title, identity->summary);
        fputs("Input: ", stdout);
        file_read(path.text, &input, &ignored);
        text_print_literal(stdout, input_bytes(&input), SHOWN_INPUT_BYTES);
        fputs("\nTo replay it:\n", stdout);
        replay_command_print(stdout, settings, path.text);
    }
}

static bool agree_on_start(Settings *settings, Error *error) {
    bool has_budget = settings->seconds || settings->plateau || settings->runs != NO_RUN_LIMIT;
    return option_set(settings, "seed", path_format("%lu", settings->seed).text, error) &&
           (has_budget || option_set(settings, "time", DEFAULT_SECONDS, error));
}

int command_compare(Settings *settings) {
    static CampaignView views[SIDES];
    Error error;
    Path folder, root;
    if (!launch_take_target(settings, &error) || !launch_inherit_sandbox(settings, &error) ||
        !agree_on_start(settings, &error) || !choose_folder(settings, &folder, &error) ||
        !folder_make(folder.text, &error))
        return error_report(&error);
    if (!realpath(folder.text, root.text)) root = folder;

    for (size_t i = 0; i < SIDES; i++) {
        Path side = path_format("%s/%s", root.text, sides[i].feedback);
        if (!settings->quiet)
            notice("fuzzing with %s (--feedback %s)", sides[i].title, sides[i].feedback);
        if (run_side(settings, sides[i].feedback, side.text) == STATUS_MISUSE) return STATUS_MISUSE;
        if (!campaign_view_read(&views[i], settings, side.text, &error))
            return error_report(&error);
    }
    print_table(views);
    for (size_t i = 0; i < SIDES; i++) print_findings(settings, &views[i], sides[i].title);
    return STATUS_OK;
}

int command_demo(Settings *settings) {
    Error error;
    const char *guest = installed_path(DEMO_GUEST), *target = installed_path(DEMO_TARGET);
    if (!guest || !target) {
        notice("this installation has no demo; meson install provides it");
        return STATUS_MISUSE;
    }
    words_add(&settings->operands, target);
    settings->target_arguments = (Words){&guest, 1};
    option_set(settings, "stop-on-finding", "", &error);
    text_print(stdout, guest);
    puts("\nruns on the bundled VM and has one failing assertion, deep inside. We fuzz its input "
         "twice,\n"
         "from nothing and with the same budget: seeing only the VM's edges, then its logical PC "
         "too.\n");
    return command_compare(settings);
}
