/* Runs files in the target's own process, where a debugger sees them.
 *
 * There is no supervisor, so a thread enforces the limits. It reports a crash too, since it has a
 * sound stack and is not in a signal handler. */
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "fuzzer/base/clock.h"
#include "fuzzer/base/limits.h"
#include "fuzzer/campaign/findings/stored_faults.h"
#include "fuzzer/campaign/workers/watchdog.h"
#include "fuzzer/engine/execute/abandon.h"
#include "fuzzer/engine/execute/crash_handler.h"
#include "fuzzer/engine/execute/executor.h"
#include "fuzzer/engine/execute/sanitizer.h"
#include "fuzzer/frontends/libfuzzer/ending.h"
#include "fuzzer/frontends/libfuzzer/modes.h"

static const double poll_seconds = 0.01;
static const double seconds_to_report = 10; /* the crash may have left a lock held */

/* Signal handlers take no argument of ours. */
static struct {
    const Flags *flags;
    Settings settings;
    Recorder *recorder;
    pthread_t runner;
    Figures figures;
    double started;
    atomic_int death; /* a wait status */
    Failure failure;
} replay;

static void print_stats(void) {
    replay.figures.executions = replay.recorder->executions;
    replay.figures.seconds = clock_now() - replay.started;
    replay.figures.peak_memory = MAX(replay.figures.peak_memory, private_memory(getpid()));
    if (replay.flags->print_final_stats) log_final_stats(&replay.figures);
}

static _Noreturn void end_in_failure(FailureKind kind) {
    Failure *failure = &replay.failure;
    failure_capture(failure, kind, replay.recorder, &coverage_map);
    if (replay.death) failure_classify(failure, replay.death, replay.recorder->reported);
    if (failure_is_exit_at_fault(failure)) {
        log_line("INFO: the target exited after an injected fault, which is no bug");
        _exit(EXIT_SUCCESS);
    }
    ending_report(replay.flags, failure, replay.figures.memory, true);
    print_stats();
    _exit(WEXITSTATUS(ending_status(replay.flags, failure)));
}

static void await_report(int status) {
    replay.death = status;
    for (double end = clock_now() + seconds_to_report; clock_now() < end;)
        clock_sleep(poll_seconds);
    _exit((int)replay.flags->error_exitcode);
}

static _Noreturn void kill_for_limit(FailureKind kind) {
    replay.recorder->kill_pending = true;
    pthread_kill(replay.runner, SIGNAL_SAMPLE_STACK);
    for (double end = clock_now() + 1; !replay.recorder->samples && clock_now() < end;)
        clock_sleep(poll_seconds);
    end_in_failure(kind);
}

static void *enforce_limits(void *unused) {
    const Settings *settings = &replay.settings;
    Figures *figures = &replay.figures;
    sanitizer_enter_engine();
    Stopwatch watch = stopwatch_start();
    for (uint64_t timed_run = 0; !replay.death; clock_sleep(poll_seconds)) {
        if (replay.recorder->phase != PHASE_RUNNING) continue;
        uint64_t run = replay.recorder->executions;
        if (run != timed_run) watch = stopwatch_start();
        timed_run = run;
        figures->memory = private_memory(getpid());
        figures->peak_memory = MAX(figures->peak_memory, figures->memory);
        double grace = replay.recorder->text_size ? seconds_to_report : 0;
        if (settings->timeout > 0 &&
            stopwatch_look(&watch, settings->timeout, false) > settings->timeout + grace)
            kill_for_limit(FAILURE_TIMEOUT);
        if (settings->max_rss_mb && figures->memory > settings->max_rss_mb * MEBIBYTE)
            kill_for_limit(FAILURE_OOM);
    }
    end_in_failure(FAILURE_CRASH);
    return unused;
}

static void on_interruption(int number) {
    (void)number;
    _exit(EXIT_INTERRUPTED);
}

static void handle_if_free(int number, void (*handler)(int)) {
    struct sigaction present;
    if (sigaction(number, NULL, &present) == 0 && present.sa_handler == SIG_DFL)
        signal(number, handler);
}

static bool start_limit_thread(Error *error) {
    handle_if_free(SIGINT, on_interruption);
    handle_if_free(SIGTERM, on_interruption);
    /* These ask to stop fuzzing, and there is none. */
    handle_if_free(SIGUSR1, SIG_IGN);
    handle_if_free(SIGUSR2, SIG_IGN);
    crash_handler_install(replay.recorder, true);
    crash_handler_notify(await_report);

    sigset_t all, before;
    pthread_t thread;
    sigfillset(&all);
    replay.runner = pthread_self();
    pthread_sigmask(SIG_SETMASK, &all, &before);
    int problem = pthread_create(&thread, NULL, enforce_limits, NULL);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return !problem || fail(error, "cannot start a thread: %s", strerror(problem));
}

static void run_file(Executor *executor, const char *path, Bytes input) {
    double start = clock_now();
    log_line("Running: %s", path);
    for (int64_t run = 0; run < MAX(replay.flags->runs, 1); run++) {
        double run_started = clock_now();
        if (execute(executor, input, LOG_NOTHING)->verdict == VERDICT_GUEST_FAILED) {
            fflush(stdout);
            end_in_failure(FAILURE_GUEST);
        }
        executor_discard_run(executor);
        replay.figures.slowest = MAX(replay.figures.slowest, clock_now() - run_started);
    }
    log_line("Executed %s in %.0f ms", path, 1000 * (clock_now() - start));
}

static bool run_files(Harness harness, Error *error) {
    const Flags *flags = replay.flags;
    Arena *arena = arena_create(error);
    if (!arena) return false;
    /* Pages cost nothing until used, and a pipe's size cannot be known. */
    Input input =
        arena_input(arena, flags->max_len ? (size_t)flags->max_len : LIMIT_INPUT_BYTES + 1);
    replay.recorder = recorder_create(arena, input.capacity);
    Executor *executor = executor_create(arena, replay.recorder, input.capacity);
    executor->heap.always = true;
    executor_start(executor, harness, &replay.settings);
    if (!start_limit_thread(error)) return false;

    if (flags->verbosity) log_start(&replay.settings, &coverage_map);
    log_line("%s: Running %zu inputs %ld time(s) each.", flags->program, flags->paths.count,
             MAX(flags->runs, 1));
    for (size_t i = 0; i < flags->paths.count; i++) {
        const char *path = flags->paths.items[i];
        if (!file_read(path, &input, error)) return false;
        if (input.size > LIMIT_INPUT_BYTES)
            return fail(error, "cannot use %s: it is over 64 MiB", path);
        FileFaults faults;
        if (!stored_faults_find(&faults, path, &replay.settings, error)) return false;
        executor_plan_faults(executor, &faults.plan);
        bool was_sound = !has_abandoned_run;
        run_file(executor, path, input_bytes(&input));
        if (was_sound && has_abandoned_run)
            log_line("INFO: the guest spent its steps and was left, which is no bug. From here on "
                     "leaks are not checked, and the target may be in any state; lpcfuzz replay "
                     "goes on in a new process.");
    }
    return true;
}

void mode_replay(const Flags *flags, Harness harness) {
    Error error;
    replay.flags = flags;
    replay.settings = flags_settings(flags);
    replay.started = clock_now();
    if (!run_files(harness, &error)) exit(log_error(&error));
    log_line("***\n*** NOTE: fuzzing was not performed, you have only\n"
             "***       executed the target code on a fixed set of inputs.\n***");
    print_stats();
    /* LeakSanitizer's check at exit would report all that the abandoned run had allocated. */
    if (has_abandoned_run && __lsan_do_recoverable_leak_check) {
        fflush(NULL);
        _exit(EXIT_SUCCESS);
    }
    exit(EXIT_SUCCESS);
}
