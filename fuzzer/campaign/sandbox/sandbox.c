#include "fuzzer/campaign/sandbox/sandbox.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>

#include "fuzzer/base/limits.h"
#include "fuzzer/campaign/sandbox/filters.h"
#include "fuzzer/campaign/sandbox/landlock.h"
#include "fuzzer/campaign/sandbox/scratch.h"
#include "fuzzer/engine/execute/startup.h"

/* The handler for fork takes no argument of ours. */
static pid_t fork_server;
static _Thread_local bool is_alone;

/* The kernel is asked beforehand, since the filters refuse that question too. */
static bool signals_are_confined;

bool sandbox_check(Error *error) {
    uint32_t action = SECCOMP_RET_ERRNO;
    if (syscall(SYS_seccomp, SECCOMP_GET_ACTION_AVAIL, 0, &action) == 0)
        return landlock_check(error);
    return fail(error, "--sandbox needs seccomp, which the kernel lacks or a container blocks "
                       "(%m); use a kernel built with CONFIG_SECCOMP_FILTER");
}

/* The process that the filter speaks of becomes this one. */
static bool load_filter(const struct sock_fprog *filter) {
    struct sock_filter code[filter->len];
    for (size_t i = 0; i < filter->len; i++) {
        code[i] = filter->filter[i];
        if (code[i].k == FILTER_SOME_PID) code[i].k = getpid();
    }
    /* Without the flag, kernels may turn on a defence against speculation that slows every run. */
    return syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_SPEC_ALLOW,
                   &(struct sock_fprog){filter->len, code}) == 0;
}

/* A fork server must fork and its children must not, but they inherit its filters. Loading one more
 * in each child would slow every input, so a child loads it only when it is about to fork. */
static void isolate_child(void) {
    if (is_alone || getpid() == fork_server) return;
    is_alone = load_filter(&filter_alone);
    if (!is_alone) abort();
}

static bool load_filters(Error *error) {
    if (!startup.has_harness) {
        fork_server = getpid();
        errno = pthread_atfork(isolate_child, NULL, NULL);
    }
    return ((startup.has_harness || !errno) && load_filter(&filter_base) &&
            load_filter(startup.has_harness ? &filter_alone : &filter_server)) ||
           fail(error, "--sandbox cannot load its seccomp filter: %m");
}

/* Landlock judges a file when it is opened, so it has no say on those that are open already. Their
 * numbers stay taken, since their owners may still use them. */
static bool disarm_descriptors(Error *error) {
    bool listed = false;
    FOR_EACH_FILE (entry, "/proc/self/fd") {
        int file = (int)strtol(basename(entry.path.text), NULL, 10);
        listed = true;
        if (file > STDERR_FILENO && (fcntl(file, F_GETFL) & O_ACCMODE) != O_RDONLY)
            file_redirect_to_null(file);
    }
    return listed || fail(error, "--sandbox cannot list /proc/self/fd: %m");
}

/* The worker may not signal its supervisor, but the kernel still does so for a pipe that was set up
 * beforehand. */
static bool make_bell(Channel *channel, Error *error) {
    int *bell = channel->supervisor_bell;
    return (pipe(bell) == 0 && fcntl(bell[0], F_SETOWN, getppid()) == 0 &&
            fcntl(bell[0], F_SETSIG, SIGCHLD) == 0 &&
            fcntl(bell[0], F_SETFL, O_ASYNC | O_NONBLOCK) == 0) ||
           fail(error, "--sandbox cannot make a pipe: %m");
}

/* The largest input must fit, for @@. With the signal ignored, a write past the limit just fails.
 */
static void limit_file_size(void) {
    struct rlimit limit = {RLIM_INFINITY, RLIM_INFINITY};
    getrlimit(RLIMIT_FSIZE, &limit);
    limit.rlim_cur = limit.rlim_max = MIN(limit.rlim_cur, LIMIT_INPUT_BYTES);
    setrlimit(RLIMIT_FSIZE, &limit);
    signal(SIGXFSZ, SIG_IGN);
}

bool sandbox_enter(const char *parent, Channel *channel, Path *scratch, Error *error) {
    if (!disarm_descriptors(error) || !make_bell(channel, error)) return false;
    int folder = scratch_claim(parent, scratch, error);
    if (folder < 0) return false;
    setenv("TMPDIR", scratch->text, true);
    limit_file_size();
    signals_are_confined = landlock_confines_signals();
    prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); /* without which both of these would fail */
    return landlock_confine(folder, error) && load_filters(error);
}

void sandbox_prepare_executor(Executor *executor) {
    scratch_keep_clean(executor);
    /* Then only a filter can confine a child's signals, and it must know the child's number. */
    if (!signals_are_confined) executor->server.prepare_child = isolate_child;
}
