#include "fuzzer/campaign/workers/start_limits.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "fuzzer/base/limits.h"
#include "fuzzer/campaign/workers/process.h"
#include "fuzzer/engine/execute/sanitizer.h"

#define SIGNAL_GIVE_UP (SIGRTMAX - 3)

enum { POLL_MILLISECONDS = 10, OUT_OF_THE_WAY = 220 };

static const double seconds_to_give_up = 1;

/* It lasts from one constructor to the end of the start-up. */
static struct {
    pid_t pid;
    struct sigaction earlier_action;
} guard;

/* A target may be as slow to start as to run one input. But libFuzzer's timeout is 20 minutes
 * unless it is given, and a user who asks for a shorter campaign will not wait that long. */
static double seconds_to_start(const Settings *settings) {
    if (settings->start_timeout) return settings->start_timeout;
    double patience = settings->timeout > 0 ? settings->timeout : INT32_MAX;
    if (settings->as_libfuzzer && settings->seconds) patience = MIN(patience, settings->seconds);
    return MAX(DEFAULT_START_TIMEOUT, patience);
}

bool start_fits_in_memory(const Settings *settings, pid_t pid, Error *error) {
    if (!settings->max_rss_mb || private_memory(pid) <= settings->max_rss_mb * MEBIBYTE)
        return true;
    return fail(error, START_UP_IN_WORDS " took more than %lu MB; if it needs that much, raise %s",
                settings->max_rss_mb, settings->as_libfuzzer ? "-rss_limit_mb" : "--max-rss");
}

bool start_is_within_limits(const Settings *settings, pid_t pid, Stopwatch *watch, Error *error) {
    double limit = seconds_to_start(settings);
    if (stopwatch_look(watch, limit, process_is_stopped(pid)) <= limit)
        return start_fits_in_memory(settings, pid, error);
    return fail(error,
                START_UP_IN_WORDS " did not return within %g s; if it needs longer, raise %s",
                limit, settings->as_libfuzzer ? "-start_timeout" : "--start-timeout");
}

static void give_up(int number) {
    (void)number;
    _exit(STATUS_MISUSE);
}

/* The lifeline closes if the target ends or becomes another program. SIGKILL is for a target that
 * has blocked or taken the signal. */
static _Noreturn void watch_parent(const Settings *settings, pid_t parent, int lifeline) {
    Error error;
    Stopwatch watch = stopwatch_start();
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    do {
        if (poll(&(struct pollfd){.fd = lifeline}, 1, POLL_MILLISECONDS) > 0) _exit(EXIT_SUCCESS);
    } while (start_is_within_limits(settings, parent, &watch, &error));
    notice("%s: %s", settings->target, error.text);
    if (getppid() == parent) kill(parent, SIGNAL_GIVE_UP);
    clock_sleep(seconds_to_give_up);
    if (getppid() == parent) kill(parent, SIGKILL);
    _exit(EXIT_SUCCESS);
}

/* It is not a thread, because a process that has ever had a second one pays for locks in malloc and
 * stdio from then on, and so would every run of a program. */
static void fork_guard(const Settings *settings) {
    int ends[2];
    pid_t parent = getpid();
    if (pipe2(ends, O_CLOEXEC) != 0) return;
    pid_t child = fork();
    close(ends[child == 0 ? 1 : 0]);
    if (child == 0) watch_parent(settings, parent, ends[0]);
    guard.pid = MAX(child, 0);
    /* Our end stays open for good. The target may close it and give its number to another file. */
    fcntl(ends[1], F_DUPFD_CLOEXEC, OUT_OF_THE_WAY);
    close(ends[1]);
    if (guard.pid)
        sigaction(SIGNAL_GIVE_UP, &(struct sigaction){.sa_handler = give_up},
                  &guard.earlier_action);
}

void start_guard_begin(const Settings *settings) {
    sanitizer_enter_engine();
    fork_guard(settings);
    sanitizer_enter_target();
}

void start_guard_end(void) {
    if (!guard.pid) return;
    sanitizer_enter_engine();
    /* The target may have collected it already, and then its number is no longer ours. */
    if (waitpid(guard.pid, NULL, WNOHANG) == 0) {
        kill(guard.pid, SIGKILL);
        waitpid(guard.pid, NULL, 0);
    }
    guard.pid = 0;
    struct sigaction present;
    if (sigaction(SIGNAL_GIVE_UP, NULL, &present) == 0 && present.sa_handler == give_up)
        sigaction(SIGNAL_GIVE_UP, &guard.earlier_action, NULL);
    sanitizer_enter_target();
}
