#include "fuzzer/engine/execute/heap_watch.h"

#include <stdio.h>

#include "fuzzer/base/clock.h"
#include "fuzzer/engine/execute/crash_handler.h"
#include "fuzzer/engine/execute/sanitizer.h"
#include "fuzzer/engine/policy/tuning.h"
#include "instrument/map.h"

enum { CLEAN_CHECKS_PER_STEP = 64, MOST_STEPS = 4 };

static const double usual_share = 0.05, insistent_share = 0.25, head_start_seconds = 2;

/* The allocator's hooks take no argument of ours. */
static const Recorder *recorder; /* NULL during start-up */
static size_t allocation_limit;
static long unfreed;
static bool is_excusing;

static bool is_in_run(void) {
    return recorder && recorder->phase == PHASE_RUNNING;
}

static void on_malloc(const volatile void *block, size_t size) {
    if ((!recorder || is_excusing) && __lsan_ignore_object)
        __lsan_ignore_object((const void *)block);
    if (!is_in_run()) return;
    unfreed++;
    coverage_map.run.gates.other_work += WORK_PER_ALLOCATION + size / BULK_BYTES_PER_WORK;
    if (allocation_limit && size > allocation_limit) {
        allocation_limit = 0;
        char cause[64];
        sanitizer_enter_engine();
        snprintf(cause, sizeof cause, "out-of-memory (malloc(%zu))", size);
        crash_handler_die(cause);
    }
}

static void on_free(const volatile void *block) {
    unfreed -= block && is_in_run();
}

static void install_hooks(void) {
    static bool installed;
    if (!installed && __sanitizer_install_malloc_and_free_hooks)
        installed = __sanitizer_install_malloc_and_free_hooks(on_malloc, on_free);
}

void heap_watch_excuse_startup(void) {
    install_hooks();
}

void heap_watch_excuse(bool is_setting_up) {
    is_excusing = is_setting_up;
    unfreed = 0;
}

void heap_watch_start(HeapWatch *watch, const Recorder *watched, size_t largest_allocation) {
    recorder = watched;
    allocation_limit = largest_allocation;
    watch->suspect = false;
    if (watch->started == 0) watch->started = clock_now();
    install_hooks();
}

bool heap_watch_may_check(HeapWatch *watch) {
    double share = watch->insist ? insistent_share : usual_share;
    watch->insist = false;
    if (watch->never) return false;
    return watch->always || watch->sure_checks ||
           watch->spent < share * (clock_now() - watch->started + head_start_seconds);
}

/* A target that caches blocks from run to run always looks as if it might leak. So the more checks
 * in a row find nothing, the more each is charged against the time budget. */
static unsigned cost_factor(const HeapWatch *watch) {
    return 1 + MIN(watch->clean_checks / CLEAN_CHECKS_PER_STEP, MOST_STEPS);
}

void heap_watch_check(HeapWatch *watch, bool is_urgent) {
    watch->was_urgent = is_urgent && unfreed > 0 && !watch->never;
    watch->late = watch->suspect;
    watch->suspect |= unfreed > 0;
    unfreed = 0;
    if (!watch->suspect || !(heap_watch_may_check(watch) || watch->was_urgent)) return;
    double start = clock_now();
    bool leaked = __lsan_do_recoverable_leak_check();
    if (watch->sure_checks) {
        watch->sure_checks--;
    } else {
        watch->spent += (clock_now() - start) * cost_factor(watch);
        watch->clean_checks = leaked ? 0 : watch->clean_checks + 1;
    }
    watch->suspect = false;
    /* LeakSanitizer would report this leak again at every later check. */
    if (leaked) crash_handler_die(NULL);
}
