#include "fuzzer/campaign/workers/argument_probe.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "fuzzer/campaign/workers/children.h"
#include "fuzzer/campaign/workers/serve.h"
#include "fuzzer/engine/execute/startup.h"

static const double poll_seconds = 1;

/* In the scout's arena. */
typedef struct {
    int argc;
    char **argv;
    Path folder;
    atomic_bool reported;

    Worker post;
    Settings settings;
    sem_t enlisted;
} Meeting;

/* They must survive the way through the target's main. */
static Worker scout;
static Meeting *meeting;
static bool is_scout, is_waiting;

static _Noreturn void set_out(void) {
    is_scout = true;
    children_restore_signals();
    if (!map_adopt(scout.map)) {
        notice("cannot share the coverage map: %m");
        _exit(EXIT_FAILURE);
    }
    startup_enter_main();
}

static void await_report(void) {
    for (int status; !meeting->reported; children_wait(poll_seconds)) {
        int number = children_take_interruption();
        if (number) kill(scout.pid, number);
        children_reap_orphans();
        if (worker_reap(&scout, &status)) children_end_like(status);
    }
}

/* The arguments are relative to the folder that main has moved to. */
static bool follow_to(const char *folder, Error *error) {
    Path here;
    if (!*folder || !getcwd(here.text, sizeof here.text)) return true;
    if (bytes_equal(bytes_of_text(folder), bytes_of_text(here.text))) return true;
    startup.folder = here;
    return chdir(folder) == 0 || fail(error, "cannot enter %s: %m", folder);
}

bool scout_send(ScoutReport *report, Error *error) {
    if (!worker_reserve(&scout, error)) return false;
    meeting = ARENA_NEW(scout.arena, Meeting, 1);
    sem_init(&meeting->enlisted, true, 0);
    scout.pid = children_fork(&scout.lifeline);
    if (scout.pid == 0) set_out();
    if (scout.pid < 0) return fail(error, "cannot start a worker: %m");
    await_report();
    is_waiting = true;

    /* Copies, since the arena may go before the arguments do. */
    *report = (ScoutReport){meeting->argc, calloc(meeting->argc + 1, sizeof(char *)), scout.map};
    if (!report->argv) abort();
    for (int i = 0; i < report->argc; i++)
        if (asprintf(&report->argv[i], "%s", meeting->argv[i]) < 0) abort();
    return follow_to(meeting->folder.text, error);
}

void scout_dismiss(void) {
    if (is_waiting) worker_destroy(&scout);
    is_waiting = false;
}

bool scout_hand_over(Worker *worker) {
    if (!is_waiting) return false;
    *worker =
        (Worker){.arena = scout.arena, .map = scout.map, .output = scout.output, .in_scout = true};
    is_waiting = false;
    return true;
}

void scout_enlist(Worker *worker) {
    worker->in_scout = false;
    worker->pid = scout.pid;
    worker->lifeline = scout.lifeline;
    meeting->settings = *worker->plan.settings;
    meeting->post = *worker;
    meeting->post.plan.settings = &meeting->settings;
    sem_post(&meeting->enlisted);
}

bool scout_is_this_process(void) {
    return is_scout;
}

void scout_report(int argc, char **argv, Harness harness) {
    meeting->argc = argc;
    meeting->argv = ARENA_NEW(scout.arena, char *, argc);
    for (int i = 0; i < argc; i++) meeting->argv[i] = arena_strdup(scout.arena, argv[i]);
    if (!getcwd(meeting->folder.text, sizeof meeting->folder.text)) meeting->folder.text[0] = '\0';
    fflush(stdout);
    meeting->reported = true;
    kill(getppid(), SIGCHLD);
    while (sem_wait(&meeting->enlisted) != 0) continue;
    serve_as_scout(&meeting->post, harness);
}
