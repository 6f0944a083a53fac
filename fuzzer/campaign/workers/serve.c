#include "fuzzer/campaign/workers/serve.h"

#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#include "fuzzer/campaign/sandbox/sandbox.h"
#include "fuzzer/campaign/workers/children.h"
#include "fuzzer/campaign/workers/start_limits.h"
#include "fuzzer/engine/execute/crash_handler.h"
#include "fuzzer/engine/execute/sanitizer.h"
#include "fuzzer/engine/execute/startup.h"
#include "instrument/modules.h"

/* These are static because the process abandons its stack when it enters the target's main. */
static Worker self;
static Settings settings;
static Path input_file;
static int report_file;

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

static void set_report_file(void) {
    __sanitizer_set_report_fd((void *)(intptr_t)report_file);
}

/* A forked child must be told again. Else it writes its report to a new file in the current folder,
 * or, if it may not, dies without one. */
static void drop_sanitizer_output(void) {
    report_file = open("/dev/null", O_WRONLY);
    set_report_file();
    pthread_atfork(NULL, NULL, set_report_file);
}

static void become_worker(const Worker *worker) {
    self = *worker;
    settings = *worker->plan.settings;
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    if (self.plan.output != OUTPUT_SHOWN) redirect_output(self.output);
    /* A sanitizer's report reaches the user through the recorder, with symbols. */
    bool reports_itself = settings.as_libfuzzer && self.plan.output == OUTPUT_SHOWN;
    if (__sanitizer_set_report_fd && !reports_itself) drop_sanitizer_output();
    crash_handler_install(self.recorder, startup.has_harness);
}

static void enter_sandbox(void) {
    Path scratch;
    Error error;
    if (!sandbox_enter(self.plan.scratch, self.channel, &scratch, &error)) refuse(error.text);
    setenv("LPCFUZZ_SCRATCH", scratch.text, true);
    input_file = path_format("%s/input%s", scratch.text, settings.suffix);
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
    if (settings.sandbox) enter_sandbox();
    coverage_map.max_steps = 0; /* the budget is for inputs, not for the guest's start-up */
    if (startup.has_harness) startup_enter_main();
    serve(NULL);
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

static void prepare_executor(Executor *executor, Harness harness) {
    Error error;
    executor->heap.always = self.plan.role == ROLE_REPLAY;
    executor_start(executor, harness, &settings);
    if (!harness && !fork_server_start(&executor->server, input_file.text, &error))
        refuse(error.text);
    if (settings.sandbox) sandbox_prepare_executor(executor);
}

/* A target needs no edge counters if its guest takes steps, which it must show while it starts.
 * libFuzzer's users also run a corpus through builds that are only for llvm-cov or a sanitizer. */
static bool needs_counters(void) {
    if (coverage_map.run.steps) return false;
    return !settings.as_libfuzzer || (self.plan.role == ROLE_FUZZ && settings.runs);
}

void serve(Harness harness) {
    sanitizer_enter_engine();
    Error error;
    if (!start_fits_in_memory(&settings, getpid(), &error)) refuse(error.text);
    modules_add_extra_counters();
    if (!modules_edge_count(&coverage_map) && needs_counters())
        refuse("none of its code is instrumented; compile it with lpcfuzz-cc");
    if (self.plan.output == OUTPUT_DROPPED) {
        fflush(NULL);
        file_redirect_to_null(STDOUT_FILENO);
        file_redirect_to_null(STDERR_FILENO);
    }
    prepare_executor(self.evaluator->executor, harness);
    self.recorder->phase = PHASE_ENGINE;

    self.search ? search_run(self.search) : replay_run(self.evaluator, self.listener);
    self.recorder->phase = PHASE_FINISHED;
    (settings.as_libfuzzer ? exit : _exit)(EXIT_SUCCESS);
}
