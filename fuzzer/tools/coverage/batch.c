#include "fuzzer/tools/coverage/batch.h"

#include "fuzzer/base/clock.h"

/* After each time slice, the supervisor moves the meter and looks at the deadline. */
static const double slice_seconds = 0.1;

static uint32_t next_input(const Batch *batch) {
    return batch->order ? batch->order[batch->next] : batch->next;
}

/* Moves on to a file that is still there, and reads it. */
static bool read_next(Batch *batch, Input *into) {
    const ListedFile *files = batch->replay->inputs.list.items;
    Error ignored;
    for (; batch->next < batch->count; batch->next++, batch->vanished++)
        if (file_read(files[next_input(batch)].path, into, &ignored)) return true;
    return false;
}

static void clear_map(const Batch *batch) {
    CoverageMap *map = &coverage_map;
    for (uint32_t i = 0; i < map_touched_count(map); i++) map->slots[map->touched[i]].count = 0;
    map->run.touched = 0;
    feedback_discard(batch->search->feedback);
}

static void finish_run(Batch *batch, Verdict verdict) {
    if (verdict == VERDICT_GUEST_FAILED) {
        batch->failed++;
    } else {
        batch->take(batch->context, next_input(batch));
        batch->passed++;
    }
    batch->next++;
    clear_map(batch);
}

/* The host's comparisons give way if they crowd the guest's out of the log. */
static Verdict run_input(const Batch *batch) {
    Executor *executor = batch->search->executor;
    Outcome outcome = execute(executor, input_bytes(&batch->search->mutant), batch->logs);
    executor->ignores_host |= batch->logs && coverage_map.log.total > MAP_COMPARISONS;
    return outcome.verdict;
}

/* In the worker, after the file that was sent. That run was not logged. */
static void carry_on(void *context, Verdict verdict) {
    Batch *batch = context;
    double end = clock_now() + slice_seconds;
    batch->logs || batch->next != batch->sent ? clear_map(batch) : finish_run(batch, verdict);
    while (read_next(batch, &batch->search->mutant)) {
        finish_run(batch, run_input(batch));
        if (clock_now() > end) break;
    }
    batch->search = NULL;
}

static void see_start(void *context) {
    const Batch *batch = context;
    if (batch->take_start) batch->take_start(batch->context);
}

bool batch_start_replayer(ReplayJob *replay, const char *scratch) {
    replay->settings.ignore_leaks = true; /* a replayer would look for them after every run */
    replay->input = arena_input(replay->arena, replay->settings.max_len);
    replay->replayer = replayer_create(&replay->settings, scratch, OUTPUT_DROPPED, &replay->error);
    return replay->replayer;
}

bool batch_run(Batch *batch) {
    ReplayJob *replay = batch->replay;
    while ((!batch->deadline || clock_now() < batch->deadline) &&
           read_next(batch, &replay->input)) {
        meter_show(replay->meter, "%s: %zu of %zu entries", batch->doing, batch->next,
                   batch->count);
        batch->sent = batch->next;
        batch->search = replay->replayer->worker.search;
        batch->search->observe = carry_on;
        batch->search->observe_start = see_start;
        batch->search->observer = batch;
        ReplayResult result =
            replayer_run(replay->replayer, input_bytes(&replay->input), &replay->error);
        if (result == REPLAY_ERROR) return false;
        bool died = result == REPLAY_FAILED && batch->search;
        batch->failed += died;
        batch->next += died;
    }
    return true;
}
