#include "fuzzer/campaign/supervisor/replay_job.h"

#include "fuzzer/base/clock.h"
#include "fuzzer/campaign/findings/stored_faults.h"
#include "fuzzer/campaign/workers/children.h"

static const double default_seconds_to_minimize = 60;

static bool list_inputs(ReplayJob *replay, size_t first_operand) {
    Words paths = replay->settings.operands;
    replay->arena = arena_create(&replay->error);
    if (!replay->arena) return false;
    for (size_t i = first_operand; i < paths.count; i++)
        if (!listing_add(&replay->inputs, replay->arena, paths.items[i], &replay->error))
            return false;
    return true;
}

static bool start_target(ReplayJob *replay, Output output) {
    Settings *settings = &replay->settings;
    if (!settings->as_libfuzzer && !folder_make_temporary(&replay->scratch, &replay->error))
        return false;
    if (!settings->max_len) settings->max_len = MAX(replay->inputs.largest, 1);
    replay->input = arena_input(replay->arena, settings->max_len);
    replay->replayer = replayer_create(settings, replay->scratch.text, output, &replay->error);
    return replay->replayer;
}

bool replay_job_open(ReplayJob *replay, Output output) {
    return list_inputs(replay, 0) && start_target(replay, output);
}

/* Faults are counted as in a fresh process, and what they leave behind must not harm the next
 * input, unless that is what a history is to show. */
static bool plan_faults(ReplayJob *replay, const char *path) {
    FileFaults faults;
    if (!stored_faults_find(&faults, path, &replay->settings, &replay->error)) return false;
    if ((replay->faults.count || faults.plan.count) && !faults.continues_history)
        replayer_reset(replay->replayer);
    replay->replayer->faults = replay->faults = faults.plan;
    return true;
}

ReplayResult replay_job_run(ReplayJob *replay, const char *path) {
    if (!file_read(path, &replay->input, &replay->error) || !plan_faults(replay, path))
        return REPLAY_ERROR;
    ReplayResult result =
        replayer_run(replay->replayer, input_bytes(&replay->input), &replay->error);
    replay->failures += result == REPLAY_FAILED;
    return result;
}

void replay_job_close(ReplayJob *replay) {
    replayer_destroy(replay->replayer);
    children_end_orphans();
    if (*replay->scratch.text) path_remove(replay->scratch.text);
}

bool replay_job_shrink(ReplayJob *replay, Bytes *smallest) {
    const Settings *settings = &replay->settings;
    const char *path = settings->operands.items[0];
    if (!replay_job_open(replay, OUTPUT_KEPT)) return false;
    if (replay->inputs.list.count != 1)
        return fail(&replay->error, "%s is a folder; minimize takes one file", path);
    ReplayResult result = replay_job_run(replay, replay->inputs.list.items[0].path);
    if (result == REPLAY_PASSED)
        fail(&replay->error, "%s does not make the target fail, so there is no bug to keep", path);
    if (result != REPLAY_FAILED) return false;

    const Failure *failure = &replay->replayer->failure;
    double seconds = settings->seconds ? settings->seconds : default_seconds_to_minimize;
    Minimizer minimizer = {replay->replayer, replay->arena, identify(failure),
                           clock_now() + seconds, .meter = replay->meter};
    *smallest = input_bytes(&replay->input);
    replay->bug =
        minimize_input(&minimizer, smallest, failure->kind) ? identify(failure) : minimizer.bug;
    replay->faults = minimizer.faults;
    meter_clear(replay->meter);
    return true;
}

static void store_entry(void *store, MessageKind kind, Bytes input) {
    kind == MESSAGE_HOLD ? store_hold(store, input, 0) : store_release(store, input);
}

static bool merge_all(ReplayJob *replay, const Listing *inputs, const char *doing) {
    for (size_t i = 0; i < inputs->list.count; i++) {
        meter_show(replay->meter, "%s: %zu of %zu inputs", doing, i, inputs->list.count);
        const char *path = inputs->list.items[i].path;
        ReplayResult result = replay_job_run(replay, path);
        if (result == REPLAY_ERROR) return false;
        if (result == REPLAY_FAILED) replay->on_failure(replay, path);
    }
    return true;
}

/* What is in the output folder runs first, so that only what it lacks is added. */
bool replay_job_merge_into(ReplayJob *replay, Store *store) {
    Listing present = {0};
    replay->settings.faults = (FaultFilter){.are_only_ones = true}; /* a corpus has plain inputs */
    replay->settings.pinned_faults.count = 0;
    if (!list_inputs(replay, 1)) return false;
    store->arena = replay->arena;
    if (!store_open(store, &present, &replay->error)) return false;
    replay->inputs.largest = MAX(replay->inputs.largest, present.largest);
    if (!start_target(replay, OUTPUT_DROPPED) || !merge_all(replay, &present, "loading"))
        return false;

    replay->before = replay->replayer->worker.channel->coverage;
    replay->replayer->on_entry = store_entry;
    replay->replayer->context = store;
    listing_sort_by_size(&replay->inputs);
    return merge_all(replay, &replay->inputs, "merging") && store_flush(store, &replay->error);
}
