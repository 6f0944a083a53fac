/* lpcfuzz replay, minimize and merge: each runs a replay job and prints its result. */
#include <unistd.h>

#include "fuzzer/base/text.h"
#include "fuzzer/campaign/failure/failure_text.h"
#include "fuzzer/campaign/failure/fault_text.h"
#include "fuzzer/campaign/findings/finding_folder.h"
#include "fuzzer/campaign/findings/stored_faults.h"
#include "fuzzer/campaign/sandbox/marker.h"
#include "fuzzer/campaign/supervisor/replay_job.h"
#include "fuzzer/frontends/cli/target_commands.h"

static int finish(ReplayJob *replay, bool succeeded, int status) {
    replay_job_close(replay);
    return succeeded ? status : error_report(&replay->error);
}

/* A finding keeps its id when its line moves, so the id of its failure alone may be another. */
static void take_stored_id(Identity *identity, const char *path) {
    Path place;
    char *name = realpath(path, place.text) ? strrchr(place.text, '/') : NULL;
    if (!name || strcmp(name, "/input") != 0) return;
    *name = '\0';
    FindingFolder folder = {.root = path_format("%s/..", place.text)};
    FindingRecord stored;
    if (finding_load_record(&folder, basename(place.text), &stored, &(Error){{0}}) &&
        identity_resembles(&stored.identity, identity))
        memcpy(identity->id, stored.identity.id, sizeof identity->id);
}

static void print_failure(const ReplayJob *replay, const char *path) {
    const Failure *failure = &replay->replayer->failure;
    Identity identity = identify(failure);
    take_stored_id(&identity, path);
    text_print_line(stdout, "FAIL %s: %s: %s [%s]", path, failure_kind_names[failure->kind],
                    identity.summary, identity.id);
    if (!replay->settings.quiet) failure_print_details(stdout, failure);
    fflush(stdout);
}

/* A wrong name or number would otherwise look like a bug that is fixed. */
static void warn_of_missed_faults(const ReplayJob *replay, const char *path) {
    uint32_t happened = map_injected_count(replay->replayer->worker.map);
    if (happened < replay->faults.count)
        notice("warning: %s reached only %u of its faults, %s", path, happened,
               fault_list_text(&replay->faults).text);
}

static bool replay_all(ReplayJob *replay) {
    size_t count = 0;
    for (size_t i = 0; i < replay->inputs.list.count; i++) {
        const char *path = replay->inputs.list.items[i].path;
        if (stored_faults_are_in(path)) continue;
        count++;
        ReplayResult result = replay_job_run(replay, path);
        if (result == REPLAY_ERROR) return false;
        if (result == REPLAY_FAILED) print_failure(replay, path);
        if (result == REPLAY_PASSED) warn_of_missed_faults(replay, path);
    }
    printf("%zu of %zu inputs failed\n", replay->failures, count);
    return true;
}

int command_replay(const Settings *settings) {
    ReplayJob replay = {.settings = *settings};
    replay.settings.domains = 0; /* there is no corpus to keep */
    bool ran = replay_job_open(&replay, settings->quiet ? OUTPUT_KEPT : OUTPUT_SHOWN) &&
               replay_all(&replay);
    return finish(&replay, ran, replay.failures ? STATUS_FINDING : STATUS_OK);
}

static bool minimize_file(ReplayJob *replay) {
    const Settings *settings = &replay->settings;
    Bytes smallest = {0};
    if (!replay_job_shrink(replay, &smallest)) return false;
    Path staging = path_format("%s.%d.tmp", settings->out, getpid());
    if (!file_write(settings->out, staging.text, smallest, &replay->error) ||
        !stored_faults_save(&replay->faults, settings->out, staging.text, &replay->error))
        return false;
    text_print_line(stdout, "%s: %zu bytes, from %zu, for %s", settings->out, smallest.size,
                    replay->input.size, replay->bug.summary);
    if (replay->faults.count)
        text_print_line(stdout, "It needs --faults %s, which replay reads from %s.faults",
                        fault_list_text(&replay->faults).text, settings->out);
    return true;
}

int command_minimize(const Settings *settings) {
    ReplayJob replay = {.settings = *settings, .meter = &(Meter){0}};
    return finish(&replay, minimize_file(&replay), STATUS_OK);
}

static void leave_out(ReplayJob *replay, const char *path) {
    notice("leaving out %s: %s", path, identify(&replay->replayer->failure).summary);
}

int command_merge(const Settings *settings) {
    ReplayJob replay = {.settings = *settings, .on_failure = leave_out, .meter = &(Meter){0}};
    const char *out = settings->operands.items[0];
    bool is_campaign = path_exists(path_format("%s/writers", out).text);
    Store store = {.folder = path_format(is_campaign ? "%s/corpus" : "%s", out),
                   .staging = path_format("%s/.staging", out)};
    bool ran = (!is_campaign || !settings->sandbox || marker_write(out, &replay.error)) &&
               replay_job_merge_into(&replay, &store);
    meter_clear(replay.meter);
    if (ran)
        printf("Added %zu of %zu inputs; the corpus now has %zu\n", store.added,
               replay.inputs.list.count, store.count);
    return finish(&replay, ran, STATUS_OK);
}
