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

/* Returns whether a turn is left. The check for leaks is made here, since LeakSanitizer knows only
 * the program's stack. */
static bool end_turn(Executor *executor) {
    const Run *run = &coverage_map.run;
    run_timer_end_run(&executor->timer);
    bool is_last = --executor->loop.turns_left == 0;
    if (run->state && run->state_changes) mark_state_edges();
    if (__lsan_do_recoverable_leak_check) {
        executor->heap.insist |= is_last;
        heap_watch_check(&executor->heap, run->injected);
    }
    return !is_last;
}

int persistent_next_turn(Executor *executor, uint32_t count) {
    Loop *loop = &executor->loop;
    if (loop->count && !loop->turns_left) return 0;
    sanitizer_enter_engine();
    if (!loop->count) {
        begin_loop(executor, count);
    } else if (!end_turn(executor)) {
        coverage_switch_off_for_run(&executor->coverage);
    } else if (__msan_unpoison) {
        fork_server_yield(&executor->server, executor->recorder);
    } else {
        /* With tail calls all the way from the program, the processor mispredicts only the switch's
         * own return, and not every later one on both stacks. */
        return fork_server_yield(&executor->server, executor->recorder);
    }
    sanitizer_enter_target();
    return loop->turns_left != 0;
}
