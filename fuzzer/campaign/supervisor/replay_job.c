#include "fuzzer/campaign/supervisor/replay_job.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "fuzzer/base/clock.h"
#include "fuzzer/base/text.h"
#include "fuzzer/campaign/findings/finding_text.h"
#include "fuzzer/campaign/workers/children.h"
#include "fuzzer/engine/execute/startup.h"

static const double default_seconds_to_minimize = 60;

static bool list_inputs(ReplayJob *errand, size_t first_operand) {
    Words paths = errand->settings.operands;
    errand->arena = arena_create(&errand->error);
    if (!errand->arena) return false;
    for (size_t i = first_operand; i < paths.count; i++)
        if (!listing_add(&errand->inputs, errand->arena, paths.items[i], &errand->error))
            return false;
    return true;
}

static bool start_target(ReplayJob *errand, Output output) {
    Settings *settings = &errand->settings;
    if ((!startup.has_harness || startup.is_loaded) &&
        !folder_make_temporary(&errand->scratch, &errand->error))
        return false;
    if (!settings->max_len) settings->max_len = MAX(errand->inputs.largest, 1);
    errand->input = arena_input(errand->arena, settings->max_len);
    errand->replayer = replayer_create(settings, errand->scratch.text, output, &errand->error);
    return errand->replayer;
}

static ReplayResult run_file(ReplayJob *errand, const char *path) {
    if (!file_read(path, &errand->input, &errand->error)) return REPLAY_ERROR;
    ReplayResult result =
        replayer_run(errand->replayer, input_bytes(&errand->input), &errand->error);
    errand->failures += result == REPLAY_FAILED;
    return result;
}

void replay_job_close(ReplayJob *errand) {
    replayer_destroy(errand->replayer);
    children_end_orphans();
    if (*errand->scratch.text) path_remove(errand->scratch.text);
}

static int finish(ReplayJob *errand, bool succeeded, int status) {
    replay_job_close(errand);
    return succeeded ? status : error_report(&errand->error);
}

static void print_failure(const ReplayJob *errand, const char *path) {
    const Failure *failure = &errand->replayer->failure;
    Identity identity = identify(failure);
    text_print(stdout, path_format("FAIL %s: %s: %s [%s]", path, failure_kind_names[failure->kind],
                                   identity.summary, identity.id)
                           .text);
    fputc('\n', stdout);
    if (!errand->settings.quiet) failure_print_details(stdout, failure);
    fflush(stdout);
}

static bool replay_all(ReplayJob *errand) {
    for (size_t i = 0; i < errand->inputs.list.count; i++) {
        const char *path = errand->inputs.list.items[i].path;
        ReplayResult result = run_file(errand, path);
        if (result == REPLAY_ERROR) return false;
        if (result == REPLAY_FAILED) print_failure(errand, path);
    }
    printf("%zu of %zu inputs failed\n", errand->failures, errand->inputs.list.count);
    return true;
}

int command_replay(const Settings *settings) {
    ReplayJob errand = {.settings = *settings};
    errand.settings.domains = 0; /* there is no corpus to keep */
    bool ran = list_inputs(&errand, 0) &&
               start_target(&errand, settings->quiet ? OUTPUT_KEPT : OUTPUT_SHOWN) &&
               replay_all(&errand);
    return finish(&errand, ran, errand.failures ? STATUS_FINDING : STATUS_OK);
}

bool replay_job_shrink(ReplayJob *errand, Bytes *smallest) {
    const Settings *settings = &errand->settings;
    const char *path = settings->operands.items[0];
    if (!list_inputs(errand, 0) || !start_target(errand, OUTPUT_KEPT)) return false;
    if (errand->inputs.list.count != 1)
        return fail(&errand->error, "%s is a folder; minimize takes one file", path);
    ReplayResult result = run_file(errand, errand->inputs.list.items[0].path);
    if (result == REPLAY_PASSED)
        fail(&errand->error, "%s does not make the target fail, so there is no bug to keep", path);
    if (result != REPLAY_FAILED) return false;

    const Failure *failure = &errand->replayer->failure;
    double seconds = settings->seconds ? settings->seconds : default_seconds_to_minimize;
    Minimizer minimizer = {errand->replayer, errand->arena, identify(failure),
                           clock_now() + seconds, errand->meter};
    errand->bug = minimizer.bug;
    *smallest = minimize_input(&minimizer, input_bytes(&errand->input), failure->kind);
    meter_clear(errand->meter);
    return true;
}

static bool minimize_file(ReplayJob *errand) {
    const Settings *settings = &errand->settings;
    Bytes smallest = {0};
    if (!replay_job_shrink(errand, &smallest)) return false;
    Path staging = path_format("%s.%d.tmp", settings->out, getpid());
    if (!file_write(settings->out, staging.text, smallest, &errand->error)) return false;
    text_print(stdout, path_format("%s: %zu bytes, from %zu, for %s", settings->out, smallest.size,
                                   errand->input.size, errand->bug.summary)
                           .text);
    fputc('\n', stdout);
    return true;
}

int command_minimize(const Settings *settings) {
    ReplayJob errand = {.settings = *settings, .meter = &(Meter){0}};
    return finish(&errand, minimize_file(&errand), STATUS_OK);
}

static void store_entry(void *store, MessageKind kind, Bytes input) {
    kind == MESSAGE_HOLD ? store_hold(store, input, 0) : store_release(store, input);
}

static bool merge_all(ReplayJob *errand, const Listing *inputs, const char *doing) {
    for (size_t i = 0; i < inputs->list.count; i++) {
        meter_show(errand->meter, "%s: %zu of %zu inputs", doing, i, inputs->list.count);
        const char *path = inputs->list.items[i].path;
        ReplayResult result = run_file(errand, path);
        if (result == REPLAY_ERROR) return false;
        if (result == REPLAY_FAILED) errand->on_failure(errand, path);
    }
    return true;
}

/* What is in the output folder runs first, so that only what it lacks is added. */
bool replay_job_merge_into(ReplayJob *errand, Store *store) {
    Listing present = {0};
    if (!list_inputs(errand, 1)) return false;
    store->arena = errand->arena;
    if (!store_open(store, &present, &errand->error)) return false;
    errand->inputs.largest = MAX(errand->inputs.largest, present.largest);
    if (!start_target(errand, OUTPUT_DROPPED) || !merge_all(errand, &present, "loading"))
        return false;

    errand->before = errand->replayer->worker.channel->coverage;
    errand->replayer->on_entry = store_entry;
    errand->replayer->context = store;
    listing_sort_by_size(&errand->inputs);
    return merge_all(errand, &errand->inputs, "merging") && store_flush(store, &errand->error);
}

static void leave_out(ReplayJob *errand, const char *path) {
    notice("leaving out %s: %s", path, identify(&errand->replayer->failure).summary);
}

int command_merge(const Settings *settings) {
    ReplayJob errand = {.settings = *settings, .on_failure = leave_out, .meter = &(Meter){0}};
    const char *out = settings->operands.items[0];
    bool is_campaign = path_exists(path_format("%s/writers", out).text);
    Store store = {.folder = path_format(is_campaign ? "%s/corpus" : "%s", out),
                   .staging = path_format("%s/.staging", out)};
    bool ran = replay_job_merge_into(&errand, &store);
    meter_clear(errand.meter);
    if (ran)
        printf("Added %zu of %zu inputs; the corpus now has %zu\n", store.added,
               errand.inputs.list.count, store.count);
    return finish(&errand, ran, STATUS_OK);
}
