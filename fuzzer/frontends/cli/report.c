/* lpcfuzz report: reads a campaign, has its target profile the corpus, and writes a page or lcov.
 */
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "fuzzer/base/text.h"
#include "fuzzer/campaign/launch/launch.h"
#include "fuzzer/campaign/workers/children.h"
#include "fuzzer/frontends/cli/commands.h"
#include "fuzzer/frontends/cli/own_inputs.h"
#include "fuzzer/tools/html/lines.h"

static bool add_side(Report *report, const Settings *settings, const char *folder,
                     const char *title, Error *error) {
    Side *side = &report->sides[report->side_count++];
    side->title = title;
    if (!campaign_view_read(&side->view, settings, folder, error)) return false;
    side->timeline = campaign_view_timeline(&side->view);
    return true;
}

static bool read_sides(Report *report, const Settings *settings, Error *error) {
    bool is_campaign = path_exists(path_format("%s/stats.json", report->folder).text);
    for (size_t i = 0; !is_campaign && i < SIDES; i++) {
        Path folder = path_format("%s/%s", report->folder, sides[i].feedback);
        if (path_exists(folder.text) &&
            !add_side(report, settings, folder.text, sides[i].title, error))
            return false;
    }
    return report->side_count || add_side(report, settings, report->folder, "", error);
}

/* Starts from the limits that the campaign ran with, and applies the options that are given now. */
static bool recall_settings(Settings *recalled, const Settings *asked, const Invocation *invocation,
                            Error *error) {
    *recalled = settings_default();
    for (size_t i = 0; i < invocation->options.count; i++)
        if (option_is_in(invocation->options.items[i], OPTIONS_LIMITS) &&
            !option_apply(recalled, invocation->options.items[i], error))
            return false;
    for (size_t i = 0; i < asked->given.count; i++)
        if (!option_apply(recalled, asked->given.items[i], error)) return false;
    bool is_python = asked->target && python_is_named_by(asked->target);
    recalled->target_arguments =
        asked->target_arguments.count || is_python
            ? asked->target_arguments
            : (Words){invocation->arguments.items, invocation->arguments.count};
    words_add(&recalled->operands, asked->target ? asked->target : invocation->target);
    return (!is_python || python_take_target(recalled, error)) &&
           launch_take_target(recalled, error);
}

/* `settings` gets what the target is run with. */
static bool take_profile(Report *report, const Settings *asked, Settings *settings, Error *error) {
    const CampaignView *view = &report->sides[report->side_count - 1].view;
    Invocation invocation = {0};
    Path scratch, absolute, corpus;
    if (!campaign_view_invocation(view, &invocation, error) && !asked->target) return false;
    if (invocation.directory && path_exists(invocation.directory) && !asked->target_arguments.count)
        report->directory = invocation.directory;
    if (!realpath(path_format("%s/corpus", view->root.text).text, corpus.text))
        return fail(error, "cannot read %s/corpus: %m", view->root.text);
    if (!recall_settings(settings, asked, &invocation, error) ||
        !folder_make_temporary(&scratch, error))
        return false;
    bool taken =
        (realpath(scratch.text, absolute.text) || fail(error, "cannot use %s: %m", scratch.text)) &&
        option_set(settings, "operand", absolute.text, error) &&
        option_set(settings, "operand", corpus.text, error) &&
        (view->totals.input != INPUT_PROGRAM || option_set(settings, "input", "program", error)) &&
        launch_and_wait("profile", settings, report->directory, error) &&
        profile_read(&report->profile, scratch.text, error);
    path_remove(scratch.text);
    return taken;
}

static bool is_standard_output(const char *path) {
    struct stat named, ours;
    return stat(path, &named) == 0 && fstat(STDOUT_FILENO, &ours) == 0 &&
           named.st_dev == ours.st_dev && named.st_ino == ours.st_ino;
}

/* A failure leaves the earlier file as it was. A link, a pipe or a device cannot be replaced. */
static bool deliver(const char *path, Bytes content, Error *error) {
    struct stat info;
    bool is_output = is_standard_output(path);
    bool replaces = !is_output && (lstat(path, &info) != 0 || S_ISREG(info.st_mode));
    if (!replaces) children_restore_signals(); /* a pipe may keep us waiting */
    if (is_output)
        return file_write_all(STDOUT_FILENO, content) || fail(error, "cannot write %s: %m", path);
    Error cause;
    if (replaces ? !file_write(path, path_format("%s.%d", path, getpid()).text, content, &cause)
                 : !file_write_in_place(path, content, &cause))
        return fail(error, "%s; name another file with -o", cause.text);
    text_print_line(stdout, "%s", path);
    return true;
}

static bool output_spares_inputs(const char *out, const Report *report, const Settings *replayed,
                                 Error *error) {
    for (size_t i = 0; i < report->side_count; i++)
        if (!output_spares_campaign(out, report->sides[i].view.root.text, error)) return false;
    /* The names of the guest's and the host's files are among the profile's texts. */
    for (TextId text = 1; text < report->profile.texts.count; text++)
        if (!output_spares(out, report_source_path(report, text).text, "a source file", error))
            return false;
    return !replayed->target || output_spares_target(out, replayed, report->directory, error);
}

static bool write_report(const Report *report, const Settings *settings, Error *error) {
    Path path = settings->out ? path_format("%s", settings->out)
                              : path_format("%s/%s", report->folder,
                                            settings->lcov ? "coverage.info" : "report.html");
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    if (!out) abort();
    (settings->lcov ? report_print_lcov : report_print_page)(out, report);
    fclose(out);
    bool written = deliver(path.text, (Bytes){(const uint8_t *)text, size}, error);
    free(text);
    return written;
}

int command_report(Settings *settings) {
    static Report report;
    static Error problem;
    Error error;
    report.folder = settings->operands.items[0];
    report.directory = get_current_dir_name();
    if (!read_sides(&report, settings, &error)) return error_report(&error);

    children_init();
    report.profile = profile_empty(report.sides[0].view.arena);
    Settings replayed = {0};
    if (!take_profile(&report, settings, &replayed, &problem)) {
        if (settings->lcov || children_interruptions()) return error_report(&problem);
        notice("the page lacks the guest and the host: %s. Name a target with --target",
               problem.text);
        report.problem = problem.text;
    }
    if (settings->out && !output_spares_inputs(settings->out, &report, &replayed, &error))
        return error_report(&error);
    report_sort(&report);
    return write_report(&report, settings, &error) ? STATUS_OK : error_report(&error);
}
