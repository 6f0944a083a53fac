#include "fuzzer/campaign/workers/serve.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#include "fuzzer/campaign/sandbox/sandbox.h"
#include "fuzzer/campaign/workers/children.h"
#include "fuzzer/campaign/workers/sanitizer_output.h"
#include "fuzzer/campaign/workers/start_limits.h"
#include "fuzzer/engine/execute/crash_handler.h"
#include "fuzzer/engine/execute/light_fork.h"
#include "fuzzer/engine/execute/program_input.h"
#include "fuzzer/engine/execute/sanitizer.h"
#include "fuzzer/engine/execute/startup.h"
#include "instrument/modules.h"

/* These are static because the process abandons its stack when it enters the target's main. */
static Worker self;
static Settings settings;
static Path input_file;
static pid_t deferring; /* the worker, while it is on its way to __AFL_INIT */

static void redirect_output(int file) {
    fflush(NULL);
    dup2(file, STDOUT_FILENO);
    dup2(file, STDERR_FILENO);
}

static _Noreturn void refuse(const char *reason) {
    self.recorder->text_size = 0;
    recorder_write(self.recorder, reason);
    self.recorder->phase = PHASE_REFUSED;
    _exit(EXIT_FAILURE);
}

static void become_worker(const Worker *worker) {
    self = *worker;
    settings = *worker->plan.settings;
    startup.supervisor = getppid();
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    if (self.plan.output != OUTPUT_SHOWN) redirect_output(self.output);
    bool reports_itself = settings.as_libfuzzer && self.plan.output == OUTPUT_SHOWN;
    if (__sanitizer_set_report_fd && !reports_itself) sanitizer_output_drop(self.recorder);
    crash_handler_install(self.recorder, startup.has_harness);
}

static void enter_sandbox(void) {
    Path scratch;
    Error error;
    if (!sandbox_enter(self.plan.scratch, self.channel, &scratch, &error)) refuse(error.text);
    setenv("LPCFUZZ_SCRATCH", scratch.text, true);
    input_file = path_format("%s/input%s", scratch.text, settings.suffix);
}

static void serve_program(void);

static void refuse_if_deferring(void) {
    if (deferring == getpid())
        refuse("it exited before it reached __AFL_INIT; check the arguments that it was given");
}

/* Returns where main is to start: in each child of the fork server, or at once if that is deferred.
 */
static void begin_program(void) {
    Error error;
    if (!program_input_open(input_file.text, &error)) refuse(error.text);
    if (!startup.is_deferred) return serve_program();
    deferring = getpid();
    atexit(refuse_if_deferring);
}

/* Prepares a forked process, and then starts the target's main or the fork server. */
static _Noreturn void serve_begin(const Worker *worker) {
    children_restore_signals();
    file_redirect_to_null(STDIN_FILENO);
    become_worker(worker);
    input_file = path_format("%s/input-%d%s", self.plan.scratch, self.output, settings.suffix);
    /* This tells a harness that the user will see this run, so it is worth explaining in detail. */
    if (self.plan.role == ROLE_REPLAY && self.plan.output != OUTPUT_DROPPED)
        setenv("LPCFUZZ_REPLAY", "1", true);
    if (*self.plan.scratch) setenv("LPCFUZZ_SCRATCH", self.plan.scratch, true);
    if (!map_adopt(self.map)) refuse("cannot share the coverage map");
    if (!startup.has_harness) light_fork_prepare();
    if (settings.sandbox) enter_sandbox();
    coverage_map.max_steps = 0; /* the budget is for inputs, not for the guest's start-up */
    if (!startup.has_harness) begin_program();
    startup_enter_main();
}

bool worker_start(Worker *worker, Error *error) {
    recorder_reset(worker->recorder);
    lseek(worker->output, 0, SEEK_SET);
    worker->start = worker->stopwatch.run = stopwatch_start();
    if (worker->use_waiting_process) {
        worker->use_waiting_process(worker);
        return true;
    }
    Worker copy = *worker; /* the original may be in an arena that the child lacks */
    worker_hide_from_children(worker, false);
    pid_t pid = children_fork(&worker->lifeline);
    if (pid == 0) serve_begin(&copy);
    if (pid < 0) fail(error, "cannot start a worker: %m");
    worker_hide_from_children(worker, true);
    worker->pid = MAX(pid, 0);
    return pid > 0;
}

void serve_as_probe(const Worker *worker, Harness harness) {
    become_worker(worker);
    serve(harness);
}

bool serve_is_awaiting_harness(void) {
    return self.arena;
}

static _Noreturn void work(void) {
    self.recorder->phase = PHASE_ENGINE;
    self.search ? search_run(self.search) : replay_run(self.evaluator, self.listener);
    self.recorder->phase = PHASE_FINISHED;
    (settings.as_libfuzzer ? exit : _exit)(EXIT_SUCCESS);
}

static void prepare_executor(Executor *executor, Harness harness) {
    Error error;
    executor->heap.always = self.plan.role == ROLE_REPLAY;
    executor_start(executor, harness, &settings);
    if (!harness && !fork_server_start(&executor->server, work, &error)) refuse(error.text);
    if (settings.sandbox) sandbox_prepare_executor(executor);
}

/* A target needs no edge counters if its guest takes steps, which it must show while it starts.
 * libFuzzer's users also run a corpus through builds that are only for llvm-cov or a sanitizer. */
static bool needs_counters(void) {
    if (coverage_map.run.steps) return false;
    return !settings.as_libfuzzer || (self.plan.role == ROLE_FUZZ && settings.runs);
}

static void prepare_to_work(Harness harness) {
    Error error;
    if (!start_fits_in_memory(&settings, getpid(), &error)) refuse(error.text);
    if (harness) modules_wait_for_go();
    modules_add_extra_counters();
    if (!modules_edge_count(&coverage_map) && needs_counters())
        refuse("none of its code is instrumented; compile it with lpcfuzz-cc");
    if (self.plan.output == OUTPUT_DROPPED) {
        fflush(NULL);
        file_redirect_to_null(STDOUT_FILENO);
        file_redirect_to_null(STDERR_FILENO);
    }
    prepare_executor(self.evaluator->executor, harness);
}

void serve(Harness harness) {
    sanitizer_enter_engine();
    prepare_to_work(harness);
    work();
}

static void serve_program(void) {
    Executor *executor = self.evaluator->executor;
    prepare_to_work(NULL);
    fork_server_serve(&executor->server, self.recorder, &executor->heap);
}

void serve_if_deferred(void) {
    if (!deferring || deferring != getpid()) return;
    deferring = 0;
    sanitizer_enter_engine();
    fflush(NULL); /* or each child would print it again */
    /* A handler of the program's, or SIG_IGN, would take the children's statuses from the server.
     */
    struct sigaction programs;
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_DFL}, &programs);
    serve_program();
    sigaction(SIGCHLD, &programs, NULL);
    sanitizer_enter_target();
}
