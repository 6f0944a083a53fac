#include "fuzzer/campaign/workers/children.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "fuzzer/base/clock.h"
#include "fuzzer/base/files.h"
#include "fuzzer/base/limits.h"
#include "fuzzer/campaign/workers/descendants.h"

enum { MOST_CHILDREN = LIMIT_JOBS + 8, OUT_OF_THE_WAY = 200 };

/* A process has one signal mask and one set of children. */
static sigset_t awaited, original_mask;
static unsigned interruptions, continuations;
static int last_interruption;
static struct {
    pid_t pid;
    int lifeline;
} children[MOST_CHILDREN];

bool signal_is_ignored(int number) {
    struct sigaction action;
    return sigaction(number, NULL, &action) == 0 && action.sa_handler == SIG_IGN;
}

/* If a standard stream were closed, a lifeline could get its number and be printed to. */
static void fill_closed_streams(void) {
    int file;
    do file = open("/dev/null", O_RDWR);
    while (file >= 0 && file <= STDERR_FILENO);
    if (file >= 0) close(file);
}

void children_init(void) {
    fill_closed_streams();
    sigemptyset(&awaited);
    sigaddset(&awaited, SIGCHLD);
    sigaddset(&awaited, SIGINT);
    sigaddset(&awaited, SIGTERM);
    if (!signal_is_ignored(SIGHUP)) sigaddset(&awaited, SIGHUP); /* unless under nohup */
    sigset_t blocked = awaited;
    sigaddset(&blocked, SIGPIPE);
    sigaddset(&blocked, SIGXFSZ); /* so that the write fails, and can say why */
    sigaddset(&blocked, SIGCONT); /* it continues us even so, and stays to be counted */
    sigprocmask(SIG_BLOCK, &blocked, &original_mask);
    signal(SIGCHLD, SIG_DFL);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    descendants_die_with_parents();
}

void children_await(int number) {
    sigaddset(&awaited, number);
    sigprocmask(SIG_BLOCK, &awaited, NULL);
}

void children_restore_signals(void) {
    sigprocmask(SIG_SETMASK, &original_mask, NULL);
}

/* Only the parent holds the pipe's other end. When that closes, for whatever reason, the kernel
 * signals the owner of this end: with SIGKILL, to the whole group. */
static void hang_group_on(int pipe_end) {
    fcntl(pipe_end, F_SETOWN, -getpid());
    fcntl(pipe_end, F_SETSIG, SIGKILL);
    fcntl(pipe_end, F_SETFL, O_ASYNC);
    fcntl(pipe_end, F_DUPFD, OUT_OF_THE_WAY);
    close(pipe_end);
}

static void become_child(pid_t parent, const int ends[2]) {
    setpgid(0, 0);
    for (size_t i = 0; i < MOST_CHILDREN; i++) {
        if (children[i].pid) close(children[i].lifeline);
        children[i].pid = 0;
    }
    close(ends[1]);
    hang_group_on(ends[0]);
    if (getppid() != parent) _exit(EXIT_FAILURE);
}

static size_t child_index(pid_t pid) {
    size_t index = 0;
    while (index < MOST_CHILDREN && children[index].pid != pid) index++;
    return index;
}

pid_t children_fork(int *lifeline) {
    int ends[2];
    size_t index = child_index(0);
    if (index == MOST_CHILDREN || pipe2(ends, O_CLOEXEC) != 0) return -1;
    fflush(NULL);
    pid_t parent = getpid(), pid = fork();
    if (pid == 0) {
        become_child(parent, ends);
        return 0;
    }
    close(ends[0]);
    if (pid < 0) {
        close(ends[1]);
        return -1;
    }
    setpgid(pid, pid);
    children[index].pid = pid;
    children[index].lifeline = *lifeline = ends[1];
    return pid;
}

/* Leaves it a zombie, so that its number cannot be reused before its group is killed. */
bool children_has_ended(pid_t child) {
    siginfo_t info = {.si_pid = 0};
    return waitid(P_PID, child, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid == child;
}

int children_end(pid_t child, int lifeline) {
    int status = 0;
    kill(-child, SIGKILL);
    kill(child, SIGKILL);
    waitpid(child, &status, 0);
    close(lifeline);
    children[child_index(child) % MOST_CHILDREN].pid = 0;
    return status;
}

void children_wait(double seconds) {
    struct timespec duration = clock_duration(seconds);
    children_take_as_interruption(sigtimedwait(&awaited, NULL, &duration));
}

bool children_take_as_interruption(int number) {
    if (number <= 0 || number == SIGCHLD || !sigismember(&awaited, number)) return false;
    interruptions++;
    last_interruption = number;
    return true;
}

unsigned children_interruptions(void) {
    return interruptions;
}

unsigned children_continuations(void) {
    sigset_t wanted;
    sigemptyset(&wanted);
    sigaddset(&wanted, SIGCONT);
    return continuations += sigtimedwait(&wanted, NULL, &(struct timespec){0}) == SIGCONT;
}

int children_last_interruption(void) {
    return interruptions ? last_interruption : 0;
}

int children_take_interruption(void) {
    int number = children_last_interruption();
    interruptions = 0;
    return number;
}

void children_end_like(int status) {
    children_end_orphans();
    fflush(NULL);
    if (WIFSIGNALED(status)) {
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        signal(WTERMSIG(status), SIG_DFL);
        sigprocmask(SIG_UNBLOCK, &awaited, NULL);
        children_restore_signals();
        raise(WTERMSIG(status));
    }
    _exit(WIFSIGNALED(status) ? EXIT_FAILURE : WEXITSTATUS(status));
}

void children_reap_orphans(void) {
    for (;;) {
        siginfo_t info = {.si_pid = 0};
        if (waitid(P_ALL, 0, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || !info.si_pid ||
            child_index(info.si_pid) < MOST_CHILDREN)
            return;
        waitpid(info.si_pid, NULL, 0);
    }
}

/* The list is read again each time, because the children of a killed orphan become ours. */
void children_end_orphans(void) {
    Path list = path_format("/proc/self/task/%d/children", getpid());
    char text[32];
    Input first = {(uint8_t *)text, 0, sizeof text - 1};
    while (file_read(list.text, &first, &(Error){{0}}) && first.size) {
        text[first.size] = '\0';
        pid_t orphan = (pid_t)strtol(text, NULL, 10);
        if (orphan <= 0 || kill(orphan, SIGKILL) != 0 || waitpid(orphan, NULL, 0) < 0) return;
    }
}
