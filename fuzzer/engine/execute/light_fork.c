#include "fuzzer/engine/execute/light_fork.h"

#include <sched.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "fuzzer/engine/execute/sanitizer.h"

/* Two things that the C library has told the kernel of, and that a child does not inherit: where
 * it keeps the thread's id, and the list of robust mutexes. */
static pid_t *thread_id;
static void *robust_list;
static size_t robust_list_size;

void light_fork_prepare(void) {
    if (__sanitizer_set_death_callback || prctl(PR_GET_TID_ADDRESS, &thread_id) != 0 ||
        !thread_id || *thread_id != syscall(SYS_gettid) ||
        syscall(SYS_get_robust_list, 0, &robust_list, &robust_list_size) != 0)
        thread_id = NULL;
}

pid_t light_fork(void) {
    if (!thread_id) return fork();
    /* Architectures differ in which of the last two arguments is the child's id. */
    pid_t child = (pid_t)syscall(SYS_clone, CLONE_CHILD_SETTID | CLONE_CHILD_CLEARTID | SIGCHLD,
                                 NULL, NULL, thread_id, thread_id);
    if (child == 0) syscall(SYS_set_robust_list, robust_list, robust_list_size);
    return child;
}
