#include "fuzzer/execute/executor.h"

#include <stdlib.h>
#include <unistd.h>

#include "fuzzer/execute/sanitizer.h"
#include "instrument/marks.h"

/* In units of one traced comparison. */
enum {
    WORK_PER_RUN = 24,
    WORK_PER_FORK = 50000,
    WORK_PER_STEP = 2,
    WORK_PER_LOG_ENTRY = 3,
    BYTES_PER_WORK = 16
};

Executor *executor_create(Arena *arena, Recorder *recorder, size_t largest_input) {
    Executor *executor = ARENA_NEW(arena, Executor, 1);
    executor->recorder = recorder;
    executor->copy = arena_alloc(arena, largest_input + COPY_SLACK);
    return executor;
}

static void end_run(Recorder *recorder) {
    recorder->phase = PHASE_ENGINE;
    while (recorder->condemned) {
        recorder->phase = PHASE_HELD;
        pause();
    }
}

static int call_plain(Executor *executor, Bytes input) {
    bytes_copy_with_slack(executor->copy, input);
    recorder_begin_run(executor->recorder, input);
    int result = executor->harness(executor->copy, input.size);
    end_run(executor->recorder);
    return result;
}

/* A heap copy of the exact size has red zones at both ends. ASan lets malloc(0) be read, so an
 * empty input is the end of a larger block. */
static int call_sanitized(Executor *executor, Bytes input) {
    size_t lead = input.size ? 0 : 8;
    uint8_t *block = malloc(lead + input.size);
    if (!block) abort();
    bytes_move(block + lead, input.data, input.size);
    sanitizer_mark_initialized(block + lead, input.size);
    recorder_begin_run(executor->recorder, input);
    sanitizer_enter_target();
    int result = executor->harness(block + lead, input.size);
    sanitizer_enter_engine();
    end_run(executor->recorder);
    free(block);
    if (__lsan_do_recoverable_leak_check) heap_watch_check(&executor->heap);
    return result;
}

static int call_program(Executor *executor, Bytes input) {
    recorder_begin_run(executor->recorder, input);
    fork_server_run(&executor->server, executor->recorder, &executor->heap, input);
    end_run(executor->recorder);
    return 0;
}

static int call_target(Executor *executor, Bytes input) {
    if (!executor->harness) return call_program(executor, input);
    if (__lsan_disable || __msan_unpoison) return call_sanitized(executor, input);
    return call_plain(executor, input);
}

Outcome execute(Executor *executor, Bytes input, bool log_comparisons) {
    Run *run = &coverage_map.run;
    *run = (Run){0};
    if (log_comparisons) map_begin_logging();
    bool refused = call_target(executor, input) == -1;
    if (run->state && run->state_changes && executor->harness) mark_state_edges();

    Outcome outcome = {.work = (executor->harness ? WORK_PER_RUN : WORK_PER_FORK) +
                               run->comparisons * (log_comparisons ? WORK_PER_LOG_ENTRY : 1) +
                               WORK_PER_STEP * run->steps + input.size / BYTES_PER_WORK};
    if (run->rejected || refused) outcome.verdict = VERDICT_REJECTED;
    if (run->failed) outcome.verdict = VERDICT_GUEST_FAILED;
    return outcome;
}
