#include "fuzzer/engine/execute/persistent.h"

#include "fuzzer/engine/execute/sanitizer.h"
#include "instrument/marks.h"

/* The child was forked with an input, so this run has begun, but all of it so far was set-up. */
static void begin_loop(Executor *executor, uint32_t count) {
    Loop *loop = &executor->loop;
    loop->turns_left = loop->count = count ? count : UINT32_MAX;
    starts_without_coverage = executor->coverage.is_off;
    heap_watch_excuse(false);
    executor_restart_run(executor);
}

/* The check for leaks is made here, since LeakSanitizer knows only the program's stack. */
static void end_turn(Executor *executor) {
    const Run *run = &coverage_map.run;
    run_timer_end_run(&executor->timer);
    executor->loop.turns_left--;
    if (run->state && run->state_changes) mark_state_edges();
    if (!__lsan_do_recoverable_leak_check) return;
    executor->heap.insist |= !executor->loop.turns_left;
    heap_watch_check(&executor->heap, run->injected);
}

bool persistent_next_turn(Executor *executor, uint32_t count) {
    Loop *loop = &executor->loop;
    if (loop->count && !loop->turns_left) return false;
    sanitizer_enter_engine();
    if (!loop->count) {
        begin_loop(executor, count);
    } else {
        end_turn(executor);
        if (loop->turns_left)
            fork_server_yield(&executor->server, executor->recorder);
        else
            coverage_switch_off_for_run(&executor->coverage);
    }
    sanitizer_enter_target();
    return loop->turns_left;
}
