#include "fuzzer/campaign/workers/argument_probe.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "fuzzer/campaign/workers/children.h"
#include "fuzzer/campaign/workers/serve.h"
#include "fuzzer/campaign/workers/start_limits.h"
#include "fuzzer/engine/execute/startup.h"

static const double poll_seconds = 0.01;

/* What the probe and the supervisor tell each other. It lives in the probe's arena. */
typedef struct {
    int argc;
    char **argv;
    Path folder;
    atomic_bool reported;

    Worker worker;
    Settings settings;
    sem_t worker_is_set;
} Exchange;

/* These are static because the probe abandons its stack when it enters the target's main. */
static Worker probe;
static Worker spare; /* the probe's memory, for the worker that it will become */
static Exchange *exchange;
static bool is_probe;

static _Noreturn void enter_main(void) {
    is_probe = true;
    children_restore_signals();
    if (!map_adopt(probe.map)) {
        notice("cannot share the coverage map: %m");
        _exit(EXIT_FAILURE);
    }
    startup_enter_main();
}

static void await_report(const Settings *limits) {
    Error error;
    Stopwatch watch = stopwatch_start();
    for (int status;; children_wait(poll_seconds)) {
        bool has_reported = exchange->reported;
        if (!start_is_within_limits(limits, probe.pid, &watch, &error)) break;
        if (has_reported) return;
        int number = children_take_interruption();
        if (number) kill(probe.pid, number);
        children_reap_orphans();
        if (worker_reap(&probe, &status)) children_end_like(status);
    }
    worker_kill(&probe);
    notice("%s: %s", limits->target, error.text);
    children_end_like(W_EXITCODE(STATUS_MISUSE, 0));
}

/* The arguments are relative to the folder that main has moved to. */
static bool follow_to(const char *folder, Error *error) {
    Path here = path_of_current_folder();
    if (!*folder || !*here.text || strcmp(folder, here.text) == 0) return true;
    startup.folder = here;
    return chdir(folder) == 0 || fail(error, "cannot enter %s: %m", folder);
}

static void make_worker_of_probe(Worker *worker) {
    worker->use_waiting_process = NULL;
    worker->pid = probe.pid;
    worker->lifeline = probe.lifeline;
    exchange->settings = *worker->plan.settings;
    exchange->worker = *worker;
    exchange->worker.plan.settings = &exchange->settings;
    sem_post(&exchange->worker_is_set);
}

bool argument_probe_start(ProbedArguments *report, const Settings *limits, Error *error) {
    if (!worker_reserve(&probe, error)) return false;
    spare = probe;
    spare.use_waiting_process = make_worker_of_probe;
    exchange = ARENA_NEW(probe.arena, Exchange, 1);
    sem_init(&exchange->worker_is_set, true, 0);
    probe.pid = children_fork(&probe.lifeline);
    if (probe.pid == 0) enter_main();
    if (probe.pid < 0) return fail(error, "cannot start a worker: %m");
    await_report(limits);
    worker_set_spare(&spare);

    /* Copies, since the arena may go before the arguments do. */
    *report = (ProbedArguments){exchange->argc,
                                startup_copy_arguments(exchange->argc, exchange->argv), probe.map};
    return follow_to(exchange->folder.text, error);
}

void argument_probe_end(void) {
    worker_set_spare(NULL);
    worker_destroy(&probe);
}

bool argument_probe_is_this_process(void) {
    return is_probe;
}

void argument_probe_report(int argc, char **argv, Harness harness) {
    exchange->argc = argc;
    exchange->argv = ARENA_NEW(probe.arena, char *, argc);
    for (int i = 0; i < argc; i++) exchange->argv[i] = arena_strdup(probe.arena, argv[i]);
    exchange->folder = path_of_current_folder();
    fflush(stdout);
    exchange->reported = true;
    kill(getppid(), SIGCHLD);
    while (sem_wait(&exchange->worker_is_set) != 0) continue;
    serve_as_probe(&exchange->worker, harness);
}
