#include "fuzzer/engine/execute/executor.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "fuzzer/base/limits.h"
#include "fuzzer/engine/execute/crash_handler.h"
#include "fuzzer/engine/execute/sanitizer.h"
#include "fuzzer/engine/policy/tuning.h"
#include "instrument/marks.h"
#include "instrument/modules.h"

/* Where no triage follows, a leak check that comes late is costly to put right. */
enum { SURE_LEAK_CHECKS = 256 };

/* NOLINTNEXTLINE(bugprone-reserved-identifier): the C library's */
extern void *__libc_stack_end;

Executor *own_executor;
bool starts_without_coverage;

Executor *executor_create(Arena *arena, Recorder *recorder, size_t largest_input) {
    Executor *executor = ARENA_NEW(arena, Executor, 1);
    executor->map = &coverage_map;
    executor->last_run.map = executor->map;
    executor->recorder = recorder;
    executor->copy = arena_alloc(arena, largest_input + COPY_SLACK);
    executor->coverage.counters = arena_alloc(arena, MAP_EDGES);
    return executor;
}

void executor_start(Executor *executor, Harness harness, const Settings *settings) {
    own_executor = executor;
    executor->harness = harness;
    executor->loop = (Loop){0};
    executor->coverage.is_off = executor->coverage.is_final = false;
    executor->work_per_step =
        modules_edge_count(&coverage_map) ? WORK_PER_STEP : WORK_PER_UNTRACED_STEP;
    executor->guards_input = settings->as_libfuzzer;
    executor->heap.never = settings->ignore_leaks;
    executor->heap.sure_checks = settings->as_libfuzzer ? SURE_LEAK_CHECKS : 0;
    uint64_t limit = settings->max_malloc_mb ? settings->max_malloc_mb : settings->max_rss_mb;
    heap_watch_start(&executor->heap, executor->recorder, limit * MEBIBYTE);
    coverage_map.max_steps = executor->max_steps = settings->max_steps;
    run_timer_start(&executor->timer, settings->runs == NO_RUN_LIMIT);
    abandon_install(harness);
}

static uint64_t word_difference(const uint8_t *a, const uint8_t *b, size_t at) {
    uint64_t first, second;
    __builtin_memcpy(&first, a + at, sizeof first);
    __builtin_memcpy(&second, b + at, sizeof second);
    return first ^ second;
}

/* Only the ends are compared, so that the cost does not grow with the input. A short one is read
 * as a whole word, which every allocator has room for, to spare a branch on its size. */
static void guard_input(Bytes input, const uint8_t *copy) {
    enum { WORD = sizeof(uint64_t), END = 32 };
    if (!input.size) return;
    size_t last = MAX(input.size, WORD) - WORD;
    uint64_t difference = 0;
    for (size_t at = 0; at < END; at += WORD)
        difference |= word_difference(input.data, copy, MIN(at, last)) |
                      word_difference(input.data, copy, last - MIN(at, last));
    if (difference << 8 * (WORD - MIN(input.size, WORD)))
        crash_handler_die(CAUSE_INPUT_OVERWRITTEN);
}

static void end_run(Recorder *recorder) {
    recorder->phase = PHASE_ENGINE;
    while (recorder->kill_pending) {
        recorder->phase = PHASE_HELD;
        pause();
    }
}

static inline int call_harness(Executor *executor, const uint8_t *data, size_t size) {
    coverage_map.run.input = (uintptr_t)data;
    coverage_map.run.input_size = size;
    run_timer_begin_run(&executor->timer);
    int result = call_abandonably(executor->harness, data, size);
    run_timer_end_run(&executor->timer);
    return result;
}

static int call_plain(Executor *executor, Bytes input) {
    bytes_copy_with_slack(executor->copy, input);
    recorder_begin_run(executor->recorder, input);
    int result = call_harness(executor, executor->copy, input.size);
    end_run(executor->recorder);
    if (executor->guards_input) guard_input(input, executor->copy);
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
    int result = call_harness(executor, block + lead, input.size);
    sanitizer_enter_engine();
    end_run(executor->recorder);
    if (executor->guards_input) guard_input(input, block + lead);
    free(block);
    /* Triage could not find a leak later on, since it would replay the inputs without faults. */
    if (__lsan_do_recoverable_leak_check && !has_abandoned_run)
        heap_watch_check(&executor->heap, coverage_map.run.injected);
    return result;
}

static void await_loop(Executor *executor) {
    executor->loop = (Loop){.is_awaited = true,
                            .max_steps = coverage_map.max_steps,
                            .fault_count = coverage_map.faults.plan.count};
    coverage_map.max_steps = coverage_map.faults.plan.count = 0;
    recorder_forget_inputs(executor->recorder);
}

static void stop_awaiting_loop(Loop *loop) {
    if (!loop->is_awaited) return;
    loop->is_awaited = false;
    coverage_map.max_steps = loop->max_steps;
    coverage_map.faults.plan.count = loop->fault_count;
}

static void prepare_for_child(Executor *executor) {
    executor->loop.count = 0;
    heap_watch_excuse(executor->server.expects_loop);
    if (executor->server.expects_loop) await_loop(executor);
}

/* A run that exits before the loop, or in the midst of it, costs a whole process. */
static void note_childs_exit(Executor *executor) {
    Loop *loop = &executor->loop;
    stop_awaiting_loop(loop);
    executor->server.expects_loop = loop->count;
    if (loop->turns_left) loop->count = loop->turns_left = 0;
    if (!loop->count) run_timer_end_run(&executor->timer);
}

/* A program that has a loop need not reach it. Then all of its run was taken for set-up, which gets
 * no faults and no check for leaks. */
static bool must_run_again(const Executor *executor) {
    return executor->loop.is_awaited &&
           (executor->loop.fault_count || __lsan_do_recoverable_leak_check);
}

/* This may return in another process than it was called in; see fork_server.h. */
static int call_program(Executor *executor, Bytes input) {
    if (!is_fork_server_child) prepare_for_child(executor);
    recorder_begin_run(executor->recorder, input);
    run_timer_begin_run(&executor->timer);
    fork_server_run(&executor->server, executor->recorder, input);
    if (must_run_again(executor)) {
        executor->server.expects_loop = false;
        executor_restart_run(executor);
        prepare_for_child(executor);
        fork_server_run(&executor->server, executor->recorder, input);
    }
    if (!is_fork_server_child) note_childs_exit(executor);
    end_run(executor->recorder);
    return 0;
}

static int call_target(Executor *executor, Bytes input) {
    if (!executor->harness) return call_program(executor, input);
    if (__lsan_ignore_object || __msan_unpoison) return call_sanitized(executor, input);
    return call_plain(executor, input);
}

static uint64_t work_of_empty_run(const Executor *executor) {
    if (executor->harness) return WORK_PER_RUN;
    uint32_t turns = executor->loop.count;
    return turns ? WORK_PER_RUN + WORK_PER_FORK / turns : WORK_PER_FORK;
}

static void count_work(Executor *executor, const Run *run, RunView *view) {
    uint64_t comparisons = run_comparisons(run);
    uint64_t extra = run->logs_host ? comparisons * (WORK_PER_LOG_ENTRY - 1) : 0;
    view->cost = work_of_empty_run(executor) + comparisons + run->gates.other_work +
                 executor->work_per_step * run->steps + view->input.size / BYTES_PER_WORK;
    if (executor->timer.is_timing)
        view->cost += run_timer_uncounted_work(&executor->timer, view->cost + extra);
    if (view->faulted) extra += WORK_PER_LEAK_CHECK * executor->heap.was_urgent;
    view->work = view->cost + extra;
}

static inline void begin_run(Executor *executor, uint64_t serial, bool is_logged) {
    coverage_map.run = (Run){.serial = serial};
    if (is_logged) map_begin_logging(!executor->logs_guest_only);
    FaultLog *faults = &coverage_map.faults;
    if (faults->plan.count) explicit_bzero(faults->reached, sizeof faults->reached);
    if (__builtin_expect(starts_without_coverage, false)) coverage_switch_off(&executor->coverage);
}

void executor_restart_run(Executor *executor) {
    Run before = coverage_map.run;
    coverage_switch_end_run(&executor->coverage);
    executor_discard_run(executor);
    stop_awaiting_loop(&executor->loop);
    begin_run(executor, before.serial, before.logging);
    coverage_map.run.stack_top = before.stack_top;
    if (executor->timer.is_timing) executor->timer.started = clock_now();
}

const RunView *execute(Executor *executor, Bytes input, Logging logging) {
    if (executor->chore) executor->chore();
    Run *run = &coverage_map.run;
    begin_run(executor, executor->recorder->executions + 1, logging);
    /* A program's main runs on another stack than this. */
    run->stack_top = (uintptr_t)(executor->harness ? __builtin_frame_address(0) : __libc_stack_end);
    bool refused = call_target(executor, input) == -1;
    coverage_switch_end_run(&executor->coverage);
    run->stack_top = run->serial = 0;
    if (run->state && run->state_changes && executor->harness) mark_state_edges();

    RunView *view = &executor->last_run;
    view->input = input;
    view->logging = logging;
    view->faulted = run->injected;
    view->verdict = run->failed                ? VERDICT_GUEST_FAILED
                    : run->rejected || refused ? VERDICT_REJECTED
                                               : VERDICT_ACCEPTED;
    view->has_error = run->has_error && view->verdict == VERDICT_ACCEPTED;
    view->was_cut_short = spent_short_budget(&coverage_map, executor->max_steps);
    count_work(executor, run, view);
    return view;
}

void executor_discard_run(Executor *executor) {
    CoverageMap *map = executor->map;
    /* A sanitizer would intercept memset, and its check would cost more than the clearing. */
    for (const Module *module = map->modules; module < map->modules + map->module_count; module++)
        if (module->counters) explicit_bzero(module->counters, module->edges);
    for (uint32_t i = 0; i < map_touched_count(map); i++) map->slots[map->touched[i]].count = 0;
    map->run.touched = 0;
}

void executor_reset_slots(Executor *executor) {
    explicit_bzero(executor->map->slots, sizeof executor->map->slots);
    executor->map->run.touched = 0;
}
