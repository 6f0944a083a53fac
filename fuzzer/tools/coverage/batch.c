#include "fuzzer/tools/coverage/batch.h"

#include "fuzzer/base/clock.h"
#include "fuzzer/engine/execute/abandon.h"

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

static void finish_run(Batch *batch, Executor *executor) {
    if (executor->last_run.verdict == VERDICT_GUEST_FAILED) {
        batch->failed++;
    } else {
        batch->take(batch->context, next_input(batch));
        batch->passed++;
    }
    batch->next++;
    executor_discard_run(executor);
}

/* In the worker, after the file that was sent. That run was not logged. After an abandoned run
 * the process is unsound, so the slice ends, and such a file is not run again for its log. */
static void carry_on(void *context, Executor *executor) {
    Batch *batch = context;
    Input *input = &batch->replay->input;
    double end = clock_now() + slice_seconds;
    bool runs_again = batch->logs && !has_abandoned_run;
    if (runs_again || batch->next != batch->sent)
        executor_discard_run(executor);
    else
        finish_run(batch, executor);
    while (!has_abandoned_run && read_next(batch, input)) {
        execute(executor, input_bytes(input), batch->logs ? LOG_ONLY : LOG_NOTHING);
        /* The host's comparisons give way if they crowd the guest's out of the log. */
        executor->logs_guest_only |= batch->logs && executor->map->log.total > MAP_COMPARISONS;
        finish_run(batch, executor);
        if (clock_now() > end) break;
    }
    batch->is_in_slice = false;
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
        batch->is_in_slice = true;
        *replay->replayer->worker.listener = (RunListener){carry_on, see_start, batch};
        ReplayResult result =
            replayer_run(replay->replayer, input_bytes(&replay->input), &replay->error);
        if (result == REPLAY_ERROR) return false;
        bool died = result == REPLAY_FAILED && batch->is_in_slice;
        batch->failed += died;
        batch->next += died;
    }
    return true;
}
