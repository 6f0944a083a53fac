#include "fuzzer/campaign/workers/watchdog.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "fuzzer/base/clock.h"
#include "fuzzer/base/limits.h"
#include "fuzzer/base/signal_name.h"
#include "fuzzer/campaign/failure/stack.h"
#include "fuzzer/campaign/workers/children.h"
#include "fuzzer/campaign/workers/serve.h"
#include "fuzzer/campaign/workers/start_limits.h"
#include "fuzzer/engine/execute/crash_handler.h"

enum { STACK_SAMPLES = 12, SAMPLE_POLLS = 100 };

static const double poll_seconds = 0.0002;
static const double report_seconds = 10; /* for a sanitizer that has begun to report */
static const double stuck_engine_seconds = 60;

static pid_t running_process(const Worker *worker) {
    pid_t child = worker->recorder->child;
    return child > 0 && getpgid(child) == worker->pid ? child : worker->pid;
}

/* A target that blocks the signal gives no stack, but is killed all the same. */
static void sample_stack(const Worker *worker) {
    const Recorder *recorder = worker->recorder;
    for (uint32_t taken = 0; taken < STACK_SAMPLES && recorder->phase == PHASE_RUNNING; taken++) {
        kill(running_process(worker), SIGNAL_SAMPLE_STACK);
        for (int poll = 0; recorder->samples <= taken; poll++) {
            if (poll == SAMPLE_POLLS || recorder->phase != PHASE_RUNNING) return;
            clock_sleep(poll_seconds);
        }
    }
}

static Health kill_for_limit(Worker *worker, Failure *failure, FailureKind kind) {
    Recorder *recorder = worker->recorder;
    recorder->kill_pending = true;
    sample_stack(worker);
    /* Wait for the worker to leave the engine. Killed there, it could leave its state half
     * written. */
    for (int poll = 0; recorder->phase == PHASE_ENGINE && poll < SAMPLE_POLLS; poll++)
        clock_sleep(poll_seconds);
    worker_kill(worker);
    if (recorder->phase != PHASE_RUNNING && recorder->phase != PHASE_HELD) return HEALTH_LOST;
    if (kind == FAILURE_TIMEOUT && recorder->executions != worker->stopwatch.executions)
        return HEALTH_LOST;
    failure_capture(failure, kind, worker->recorder, worker->map);
    const Settings *settings = worker->plan.settings;
    if (kind == FAILURE_TIMEOUT)
        snprintf(failure->cause, sizeof failure->cause, "no end after %g s", settings->timeout);
    else
        snprintf(failure->cause, sizeof failure->cause, "more than %lu MB in use",
                 settings->max_rss_mb);
    return HEALTH_FAILED;
}

/* Explains a death that no input is to blame for: during start-up, or in the custom mutator. */
static void explain_failed_start(Worker *worker, int status, const char *report, Error *error) {
    const char *target = worker->plan.settings->target;
    Phase phase = worker->recorder->phase;
    const char *when = phase == PHASE_MUTATING ? "in its custom mutator" : "before its first input";
    worker_print_output(worker, stderr);
    if (phase != PHASE_REFUSED) stack_print_symbolized(stderr, report);
    if (phase == PHASE_REFUSED)
        fail(error, "%s: %s", target, report);
    else if (WIFSIGNALED(status))
        fail(error, "%s died of SIG%s %s", target, signal_name(WTERMSIG(status)), when);
    else
        fail(error, "%s exited with status %d %s", target, WEXITSTATUS(status), when);
}

static Health examine_death(Worker *worker, int status, Failure *failure, Error *error) {
    Phase phase = worker->recorder->phase;
    if (worker->recorder->child_status) status = worker->recorder->child_status;
    bool killed = status_is_from_outside(status);
    if (phase == PHASE_FINISHED) return HEALTH_DONE;
    if (killed && phase != PHASE_RUNNING) return HEALTH_LOST;
    failure_capture(failure, FAILURE_CRASH, worker->recorder, worker->map);
    if (phase == PHASE_STARTING || phase == PHASE_MUTATING || phase == PHASE_REFUSED) {
        explain_failed_start(worker, status, failure->text, error);
        return HEALTH_BROKEN;
    }
    failure_classify(failure, status, worker->recorder->reported);
    return phase == PHASE_RUNNING ? HEALTH_FAILED : HEALTH_CORRUPTED;
}

static Health examine_damage(Worker *worker, Failure *failure) {
    worker_kill(worker);
    *failure = (Failure){
        .kind = FAILURE_CRASH,
        .cause = "a write into the fuzzer's memory; build with -fsanitize=address to see where",
        .time = clock_now(),
        .executions = worker_executions(worker),
    };
    return HEALTH_CORRUPTED;
}

/* Whoever stopped the supervisor with its workers may continue them one by one. A worker that is
 * stopped at any other time may have done that to itself, which is a hang. */
static bool awaits_continuation(Worker *worker) {
    unsigned continuations = children_continuations();
    if (worker->stopwatch.continuations == continuations) return false;
    if (process_is_stopped(worker->pid) || process_is_stopped(running_process(worker))) return true;
    worker->stopwatch.continuations = continuations;
    return false;
}

static double seconds_in_this_run(Worker *worker, double timeout) {
    RunWatch *watch = &worker->stopwatch;
    uint64_t executions = worker->recorder->executions;
    bool is_stopped = awaits_continuation(worker);
    if (executions == watch->executions && worker->recorder->phase != PHASE_STARTING)
        return stopwatch_look(&watch->run, MIN(timeout, stuck_engine_seconds), is_stopped);
    watch->slowest = MAX(watch->slowest, watch->run.elapsed);
    watch->executions = executions;
    watch->run = stopwatch_start();
    return 0;
}

static Health examine_start(Worker *worker, Error *error) {
    const Settings *settings = worker->plan.settings;
    Error cause;
    /* The memory may be an input's, if the start-up has ended meanwhile. */
    if (start_is_within_limits(settings, worker->pid, &worker->start, &cause) ||
        worker->recorder->phase != PHASE_STARTING)
        return HEALTH_GOOD;
    worker_kill(worker);
    worker_print_output(worker, stderr);
    fail(error, "%s: %s", settings->target, cause.text);
    return HEALTH_BROKEN;
}

Health watchdog_check(Worker *worker, double timeout, Failure *failure, Error *error) {
    int status;
    bool ended = worker_reap(worker, &status);
    if (!worker_is_intact(worker)) return examine_damage(worker, failure);
    if (ended && worker->recorder->phase == PHASE_RETIRED)
        return worker_start(worker, error) ? HEALTH_GOOD : HEALTH_BROKEN;
    if (ended) return examine_death(worker, status, failure, error);

    const Recorder *recorder = worker->recorder;
    Phase phase = recorder->phase;
    double elapsed = seconds_in_this_run(worker, timeout);
    if (phase == PHASE_STARTING) return examine_start(worker, error);
    bool is_reporting = recorder->text_size && !recorder->is_noted;
    if (phase == PHASE_RUNNING && timeout > 0 &&
        elapsed > timeout + (is_reporting ? report_seconds : 0))
        return kill_for_limit(worker, failure, FAILURE_TIMEOUT);

    uint64_t limit = worker->plan.settings->max_rss_mb * MEBIBYTE;
    uint64_t memory = private_memory(running_process(worker));
    if (memory) worker->memory = memory;
    worker->peak_memory = MAX(worker->peak_memory, memory);
    /* The target's exit handlers are running, or the process is about to end. */
    if (phase == PHASE_FINISHED || phase == PHASE_REFUSED) return HEALTH_GOOD;
    if (limit && memory > limit) return kill_for_limit(worker, failure, FAILURE_OOM);

    bool is_idle = !worker->channel->searching || !ring_is_empty(worker->outbox);
    if (phase == PHASE_RUNNING || is_idle || elapsed < stuck_engine_seconds) return HEALTH_GOOD;
    worker_kill(worker);
    if (phase != PHASE_MUTATING) return HEALTH_LOST;
    fail(error, "the custom mutator of %s does not return", worker->plan.settings->target);
    return HEALTH_BROKEN;
}

bool failure_from_message(Failure *failure, Bytes message, Bytes *input) {
    GuestFailure guest;
    if (message.size < sizeof guest) return false;
    memcpy(&guest, message.data, sizeof guest);
    *input = bytes_slice(message, sizeof guest, message.size - sizeof guest);
    *failure = (Failure){.kind = FAILURE_GUEST,
                         .time = guest.time,
                         .executions = guest.executions,
                         .earlier_hits = guest.hits - 1,
                         .guest = guest.trace};
    return true;
}
