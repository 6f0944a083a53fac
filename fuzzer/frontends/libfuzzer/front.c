#include "fuzzer/frontends/libfuzzer/front.h"

#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "fuzzer/campaign/workers/argument_probe.h"
#include "fuzzer/campaign/workers/children.h"
#include "fuzzer/campaign/workers/start_limits.h"
#include "fuzzer/engine/execute/startup.h"
#include "fuzzer/frontends/libfuzzer/ending.h"
#include "fuzzer/frontends/libfuzzer/modes.h"

#define SUPERVISE_VARIABLE "LPCFUZZ_SUPERVISE"

/* As they were before main, which may change them. */
static Path first_folder;
static char **first_arguments;

bool libfuzzer_needs_supervisor(void) {
    if (getenv(SUPERVISE_VARIABLE)) return unsetenv(SUPERVISE_VARIABLE) == 0;
    Flags flags = flags_parse(startup.argc, startup.argv, NULL);
    bool replays = flags_mode(&flags) == MODE_REPLAY;
    free(flags.paths.items);
    if (!replays) return true;
    Settings limits = flags_settings(&flags);
    start_guard_begin(&limits);
    first_folder = path_of_current_folder();
    first_arguments = startup_copy_arguments(startup.argc, startup.argv);
    return false;
}

/* The arguments seemed to name files to replay, but main changed them and asked for fuzzing. It is
 * too late to fork a supervisor, so the program starts again. */
static _Noreturn void start_again_supervised(void) {
    fflush(NULL);
    setenv(SUPERVISE_VARIABLE, "1", true);
    if (!*first_folder.text || chdir(first_folder.text) == 0)
        execv("/proc/self/exe", first_arguments);
    log_line("ERROR: cannot start %s again: %m", first_arguments[0]);
    _exit(EXIT_FAILURE);
}

int libfuzzer_drive(int argc, char **argv, Harness harness) {
    Error error;
    start_guard_end();
    Flags flags = flags_parse(argc, argv, stderr);
    Mode mode = flags_mode(&flags);
    if (mode == MODE_HELP) {
        flags_print_help(stderr, flags.program);
        free(flags.paths.items);
        return EXIT_SUCCESS;
    }
    if (!flags_check(&flags, &error)) exit(log_error(&error));
    if (mode != MODE_REPLAY && !argument_probe_is_this_process()) start_again_supervised();
    log_discard_target_output(&flags);
    if (mode == MODE_REPLAY) mode_replay(&flags, harness);
    argument_probe_report(argc, argv, harness);
}

int status_of_interruption(int number) {
    if (number == SIGHUP || number == SIGPIPE) return W_EXITCODE(0, number);
    if (number == SIGUSR1 || number == SIGUSR2) {
        log_line("INFO: libFuzzer: exiting as requested");
        return 0;
    }
    log_line("==%d== libFuzzer: run interrupted; exiting", getpid());
    return W_EXITCODE(EXIT_INTERRUPTED, 0);
}

int status_of_error(const Error *error) {
    int number = children_last_interruption();
    return number ? status_of_interruption(number) : W_EXITCODE(log_error(error), 0);
}

static void run_job(void);

static int probe_and_run(bool is_job) {
    ProbedArguments report;
    Error error;
    Flags flags = flags_parse(startup.argc, startup.argv, NULL);
    Settings limits = flags_settings(&flags);
    if (!argument_probe_start(&report, &limits, &error)) return status_of_error(&error);
    flags = flags_parse(report.argc, report.argv, NULL);
    if (is_job) flags.jobs = 0;
    switch (flags_mode(&flags)) {
    case MODE_JOBS: argument_probe_end(); return mode_jobs(&flags, run_job);
    case MODE_MINIMIZE: return mode_minimize(&flags);
    case MODE_CLEANSE: return mode_cleanse(&flags);
    case MODE_MERGE: return mode_merge(&flags, report.map);
    default: return mode_fuzz(&flags, report.map);
    }
}

static void run_job(void) {
    children_end_like(probe_and_run(true));
}

void libfuzzer_supervise(void) {
    children_init();
    children_await(SIGUSR1);
    children_await(SIGUSR2);
    if (!signal_is_ignored(SIGPIPE)) children_await(SIGPIPE); /* as in ./target 2>&1 | head */
    children_end_like(probe_and_run(false));
}
