/* What AFL++'s macros call; instrument/cc/afl.c defines those. These have the names that AFL++
 * gives them, since some programs call them directly, and are weak, since some bring stand-ins. */
#include <stdlib.h>

#include "fuzzer/campaign/workers/serve.h"
#include "fuzzer/engine/execute/persistent.h"
#include "fuzzer/engine/execute/program_input.h"
#include "fuzzer/engine/execute/sanitizer.h"
#include "fuzzer/engine/execute/startup.h"
#include "instrument/mix.h"
#include "lpcfuzz.h"

/* NOLINTBEGIN(bugprone-reserved-identifier,bugprone-macro-parentheses): AFL++ chose these names */
#define DEFINE(declaration)                                                                        \
    __attribute__((weak)) declaration;                                                             \
    declaration

DEFINE(void __afl_manual_init(void)) {
    startup.is_set_up = true;
    serve_if_deferred();
}

/* With no fork server, the one input is the one that the program was started on. */
DEFINE(int __afl_persistent_loop(unsigned count)) {
    static bool has_turned;
    if (!startup.is_set_up) __afl_manual_init();
    bool is_first = !has_turned;
    has_turned = true;
    return is_fork_server_child ? persistent_next_turn(own_executor, count) : is_first;
}

DEFINE(unsigned char *__afl_testcase_buffer(void)) {
    return program_input_buffer();
}

DEFINE(unsigned __afl_testcase_size(void)) {
    return (unsigned)program_input_size();
}

static bool is_in_run(void) {
    return own_executor && coverage_map.run.serial;
}

/* Outside a run, this chooses how runs begin. */
static void switch_coverage(bool on) {
    sanitizer_enter_engine();
    if (is_in_run())
        (on ? coverage_switch_on : coverage_switch_off)(&own_executor->coverage);
    else
        starts_without_coverage = !on;
    sanitizer_enter_target();
}

DEFINE(void __afl_coverage_on(void)) {
    switch_coverage(true);
}

DEFINE(void __afl_coverage_off(void)) {
    switch_coverage(false);
}

DEFINE(void __afl_coverage_discard(void)) {
    if (!is_in_run()) return;
    CoverageSwitch *coverage = &own_executor->coverage;
    CoverageSwitch before = *coverage;
    coverage_switch_end_run(coverage);
    executor_discard_run(own_executor);
    coverage_map.log.total = 0;
    if (before.is_off) coverage_switch_off(coverage);
    coverage->is_final = before.is_final;
}

/* As in AFL++, a process that has only this input to run ends here. */
DEFINE(void __afl_coverage_skip(void)) {
    if (!is_in_run()) return;
    __afl_coverage_discard();
    lpc_reject();
    coverage_switch_off_for_run(&own_executor->coverage);
    if (!own_executor->harness && !own_executor->loop.count) exit(EXIT_SUCCESS);
}

/* AFL++'s compiler replaces the id with one for the call, so programs pass 0. The map's address
 * makes the caller's the same in every process. */
DEFINE(void __afl_coverage_interesting(unsigned char value, unsigned id)) {
    uintptr_t place = (uintptr_t)__builtin_return_address(0) - (uintptr_t)&coverage_map;
    if (value) lpc_set(mix3(place, id, value), "__afl_coverage_interesting");
}

/* The check itself comes when the run ends, and then gets a larger share of the time. */
DEFINE(void __afl_leak_check(void)) {
    if (is_in_run()) own_executor->heap.insist = true;
}

DEFINE(void __afl_lsan_off(void)) {
    if (__lsan_disable) __lsan_disable();
}

DEFINE(void __afl_lsan_on(void)) {
    if (__lsan_enable) __lsan_enable();
}
/* NOLINTEND(bugprone-reserved-identifier,bugprone-macro-parentheses) */
