/* The parent-death signal comes when the forking thread ends, so it suits only the main thread's
 * children. Another thread's child gets a lifeline: a pipe whose other end only its parent holds.
 * When that end closes, the kernel kills the child. */
#include "fuzzer/campaign/workers/descendants.h"

#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

/* A child that gets no lifeline still dies with its worker's process group. */
enum { MOST_LIFELINES = 256, OUT_OF_THE_WAY = 256 };

/* The handlers for fork take no argument of ours. The lock is held during a fork. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct pollfd lifelines[MOST_LIFELINES];
static nfds_t lifeline_count;
static int childs_end;
static bool is_from_main_thread;

/* A pipe that has lost its reader reports an error. */
static void drop_lifelines_of_the_dead(void) {
    if (poll(lifelines, lifeline_count, 0) <= 0) return;
    for (nfds_t i = lifeline_count; i--;) {
        if (lifelines[i].revents & POLLERR) close(lifelines[i].fd);
        if (lifelines[i].revents) lifelines[i] = lifelines[--lifeline_count];
    }
}

static void make_lifeline(void) {
    int ends[2];
    drop_lifelines_of_the_dead();
    if (lifeline_count == MOST_LIFELINES || pipe2(ends, O_CLOEXEC) != 0) return;
    int parents_end = fcntl(ends[1], F_DUPFD_CLOEXEC, OUT_OF_THE_WAY);
    if (parents_end >= 0) {
        lifelines[lifeline_count++] = (struct pollfd){.fd = parents_end};
        childs_end = fcntl(ends[0], F_DUPFD_CLOEXEC, OUT_OF_THE_WAY);
    }
    close(ends[0]);
    close(ends[1]);
}

static void before_fork(void) {
    pthread_mutex_lock(&lock);
    childs_end = -1;
    is_from_main_thread = syscall(SYS_gettid) == getpid();
    if (!is_from_main_thread) make_lifeline();
}

static void in_parent(void) {
    if (childs_end >= 0) close(childs_end);
    pthread_mutex_unlock(&lock);
}

/* The child's copy of the parent's end is closed last, so a parent that is dead already counts. */
static void in_child(void) {
    if (is_from_main_thread) prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (childs_end >= 0) {
        fcntl(childs_end, F_SETOWN, getpid());
        fcntl(childs_end, F_SETSIG, SIGKILL);
        fcntl(childs_end, F_SETFL, O_ASYNC);
        fcntl(childs_end, F_SETFD, 0); /* it must outlast an exec */
    }
    while (lifeline_count) close(lifelines[--lifeline_count].fd);
    pthread_mutex_unlock(&lock);
}

void descendants_die_with_parents(void) {
    pthread_atfork(before_fork, in_parent, in_child);
}
