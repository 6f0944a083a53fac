/* A step of the build: has libseccomp compile the filters of filters.h, and prints them as C. */
#include <asm/ioctls.h>
#include <asm/termbits.h>
#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <seccomp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>

#include "fuzzer/campaign/sandbox/filters.h"

/* From clone3 on, all architectures number their calls alike. */
enum { FIRST_RECENT_CALL = 435, LAST_RECENT_CALL = 511 };

#define REFUSE SCMP_ACT_ERRNO(EPERM)

/* Conditions on an argument. The kernel ignores the upper half of an int, so these do too. */
#define HAS_BITS(index, mask, bits) SCMP_CMP(index, SCMP_CMP_MASKED_EQ, (uint32_t)(mask), bits)
#define IS(index, value) HAS_BITS(index, UINT32_MAX, (uint32_t)(value))

#define FOR_EACH_CONSTANT(type, item, ...)                                                         \
    for (type item##s[] = {__VA_ARGS__}, *(item) = item##s;                                        \
         (item) < item##s + sizeof item##s / sizeof *item##s; (item)++)

/* A list of what to refuse would miss whatever the next kernel adds, so this lists what to allow.
 * A name that this architecture lacks is passed over. */
static const char harmless_calls[] =
    /* memory */
    "brk mmap munmap mremap mprotect madvise mincore msync mlock munlock membarrier memfd_create "
    "get_mempolicy pkey_alloc pkey_free pkey_mprotect "
    /* open descriptors */
    "read readv pread64 preadv preadv2 write writev pwrite64 pwritev pwritev2 lseek close dup dup2 "
    "dup3 pipe pipe2 sendfile copy_file_range ftruncate fsync fdatasync fadvise64 flock sendto "
    "recvfrom sendmsg recvmsg shutdown getsockname getpeername getsockopt "
    /* looking at files */
    "stat lstat fstat newfstatat statx statfs fstatfs access faccessat readlink readlinkat getcwd "
    "chdir fchdir getdents getdents64 getxattr lgetxattr fgetxattr listxattr llistxattr flistxattr "
    /* changes that Landlock confines */
    "creat rename renameat renameat2 link linkat symlink symlinkat unlink unlinkat rmdir "
    /* waiting */
    "poll ppoll select pselect6 epoll_create epoll_create1 epoll_ctl epoll_wait epoll_pwait "
    "eventfd eventfd2 futex nanosleep clock_nanosleep pause wait4 waitid sched_yield "
    /* clocks, and the process's own timers and signals */
    "time times gettimeofday clock_gettime clock_getres alarm getitimer setitimer timer_create "
    "timer_settime timer_gettime timer_getoverrun timer_delete timerfd_create timerfd_settime "
    "timerfd_gettime rt_sigaction rt_sigprocmask rt_sigreturn rt_sigpending rt_sigsuspend "
    "rt_sigtimedwait sigaltstack signalfd signalfd4 restart_syscall "
    /* the process itself */
    "exit exit_group arch_prctl set_tid_address set_robust_list rseq seccomp getpid getppid gettid "
    "getuid geteuid getresuid getgid getegid getresgid getgroups getpgrp getpgid getsid getrlimit "
    "getrusage getpriority getcpu getrandom uname sysinfo sched_getaffinity sched_getparam "
    "sched_getscheduler sched_get_priority_min sched_get_priority_max";

/* The other two filters narrow these. The first argument of each is the process. */
static const char *const signalling_calls[] = {"kill", "tgkill", "rt_sigqueueinfo",
                                               "rt_tgsigqueueinfo", NULL};

static void require(int result, const char *what) {
    if (result >= 0) return;
    fprintf(stderr, "cannot compile the sandbox's filters: %s: %s\n", what, strerror(-result));
    exit(EXIT_FAILURE);
}

static void add_rule(scmp_filter_ctx filter, uint32_t action, const char *call,
                     const struct scmp_arg_cmp *condition) {
    int number = seccomp_syscall_resolve_name(call);
    require(number == __NR_SCMP_ERROR ? -ENOSYS : 0, call);
    if (number >= 0)
        require(seccomp_rule_add_array(filter, action, number, !!condition, condition), call);
}

static void allow_if(scmp_filter_ctx filter, const char *call, struct scmp_arg_cmp condition) {
    add_rule(filter, SCMP_ACT_ALLOW, call, &condition);
}

static void refuse_if(scmp_filter_ctx filter, const char *call, struct scmp_arg_cmp condition) {
    add_rule(filter, REFUSE, call, &condition);
}

static void allow_harmless_calls(scmp_filter_ctx filter) {
    char calls[sizeof harmless_calls], *rest = memcpy(calls, harmless_calls, sizeof calls);
    while (rest) add_rule(filter, SCMP_ACT_ALLOW, strsep(&rest, " "), NULL);
}

/* Before Linux 6.2, Landlock does not see a file being truncated. So that takes a descriptor for
 * writing, which Landlock does see being opened. */
static void allow_opening(scmp_filter_ctx filter, const char *call, unsigned flags) {
    allow_if(filter, call, HAS_BITS(flags, O_TRUNC, 0));
    allow_if(filter, call, HAS_BITS(flags, O_ACCMODE, O_WRONLY));
    allow_if(filter, call, HAS_BITS(flags, O_ACCMODE, O_RDWR));
}

static void allow_files(scmp_filter_ctx filter) {
    allow_opening(filter, "open", 1);
    allow_opening(filter, "openat", 2);
    /* A folder that its owner cannot read could not be emptied, since chmod is refused. */
    allow_if(filter, "mkdir", HAS_BITS(1, S_IRWXU, S_IRWXU));
    allow_if(filter, "mkdirat", HAS_BITS(2, S_IRWXU, S_IRWXU));
    allow_if(filter, "umask", HAS_BITS(0, S_IRWXU, 0));
    /* Other modes get past the limit on a file's size. */
    allow_if(filter, "fallocate", IS(1, 0));
    /* A pair of datagram sockets could still send to any address. */
    allow_if(filter, "socketpair", HAS_BITS(1, ~(SOCK_CLOEXEC | SOCK_NONBLOCK), SOCK_STREAM));
}

/* Left out are those that change a terminal or a file's attributes, or have signals sent. */
static void allow_controls(scmp_filter_ctx filter) {
    FOR_EACH_CONSTANT (uint32_t, request, TCGETS, TCGETS2, TIOCGWINSZ, TIOCGPGRP, FIONREAD, FIONBIO,
                       FIOCLEX, FIONCLEX)
        allow_if(filter, "ioctl", IS(1, *request));
    FOR_EACH_CONSTANT (int, command, F_DUPFD, F_DUPFD_CLOEXEC, F_GETFD, F_SETFD, F_GETFL, F_GETLK,
                       F_SETLK, F_SETLKW, F_OFD_GETLK, F_OFD_SETLK, F_OFD_SETLKW, F_ADD_SEALS,
                       F_GET_SEALS)
        allow_if(filter, "fcntl", IS(1, *command));
    require(seccomp_rule_add(filter, SCMP_ACT_ALLOW, SCMP_SYS(fcntl), 2, IS(1, F_SETFL),
                             HAS_BITS(2, O_ASYNC, 0)),
            "fcntl");
}

static void allow_own_settings(scmp_filter_ctx filter) {
    FOR_EACH_CONSTANT (int, option, PR_SET_NAME, PR_GET_NAME, PR_SET_PDEATHSIG, PR_GET_DUMPABLE,
                       PR_SET_DUMPABLE, PR_SET_PTRACER)
        allow_if(filter, "prctl", IS(0, *option));
    allow_if(filter, "sched_setaffinity", IS(0, 0));
    allow_if(filter, "prlimit64", SCMP_A2(SCMP_CMP_EQ, 0, 0)); /* it only reads a limit */
    /* Not the sizes of files and core dumps, which root could raise again. */
    FOR_EACH_CONSTANT (int, limit, RLIMIT_STACK, RLIMIT_NOFILE, RLIMIT_AS, RLIMIT_DATA)
        require(seccomp_rule_add(filter, SCMP_ACT_ALLOW, SCMP_SYS(prlimit64), 2, IS(0, 0),
                                 IS(1, *limit)),
                "prlimit64");
}

/* vfork and posix_spawn, and so system and popen, use other flags than these. */
static void allow_threads_and_fork(scmp_filter_ctx filter) {
    uint32_t namespaces = CLONE_NEWNS | CLONE_NEWCGROUP | CLONE_NEWUTS | CLONE_NEWIPC |
                          CLONE_NEWUSER | CLONE_NEWPID | CLONE_NEWNET;
    allow_if(filter, "clone", HAS_BITS(0, CLONE_THREAD | namespaces, CLONE_THREAD));
    allow_if(filter, "clone", IS(0, CLONE_CHILD_SETTID | CLONE_CHILD_CLEARTID | SIGCHLD));
}

/* LeakSanitizer starts a helper that stops the threads and reads their registers. Landlock keeps it
 * from tracing any process outside the worker. */
static void allow_leak_checks(scmp_filter_ctx filter) {
    allow_if(filter, "clone", IS(0, CLONE_VM | CLONE_FS | CLONE_FILES | CLONE_UNTRACED));
    FOR_EACH_CONSTANT (int, request, PTRACE_ATTACH, PTRACE_DETACH, PTRACE_CONT, PTRACE_GETREGSET)
        allow_if(filter, "ptrace", IS(0, *request));
#ifdef __x86_64__
    allow_if(filter, "ptrace", IS(0, PTRACE_GETREGS));
#endif
}

static void add_base_rules(scmp_filter_ctx filter) {
    allow_harmless_calls(filter);
    allow_files(filter);
    allow_controls(filter);
    allow_own_settings(filter);
    allow_threads_and_fork(filter);
    allow_leak_checks(filter);
    for (const char *const *call = signalling_calls; *call; call++)
        add_rule(filter, SCMP_ACT_ALLOW, *call, NULL);
    /* A filter cannot read the flags of clone3 or openat2. On ENOSYS a library falls back to the
     * older call, as it does for any recent one. */
    for (int number = FIRST_RECENT_CALL; number <= LAST_RECENT_CALL; number++)
        require(seccomp_rule_add(filter, SCMP_ACT_ERRNO(ENOSYS), number, 0), "a recent call");
}

static void add_alone_rules(scmp_filter_ctx filter) {
    refuse_if(filter, "clone", HAS_BITS(0, CLONE_VM, 0));
    for (const char *const *call = signalling_calls; *call; call++)
        refuse_if(filter, *call, SCMP_A0(SCMP_CMP_NE, FILTER_SOME_PID, 0));
}

static void add_server_rules(scmp_filter_ctx filter) {
    for (const char *const *call = signalling_calls; *call; call++)
        refuse_if(filter, *call, IS(0, FILTER_SOME_PID));
    refuse_if(filter, "ptrace", IS(1, FILTER_SOME_PID));
    /* Zero and negative numbers name groups. */
    refuse_if(filter, "kill", IS(0, 0));
    refuse_if(filter, "kill", HAS_BITS(0, 1U << 31, 1U << 31));
}

static void print_filter(const char *name, uint32_t otherwise, void (*add_rules)(scmp_filter_ctx)) {
    scmp_filter_ctx filter = seccomp_init(otherwise);
    FILE *compiled = tmpfile();
    require(filter && compiled ? 0 : -errno, name);
    /* Calls through another ABI, such as i386's or x32, have other numbers. */
    require(seccomp_attr_set(filter, SCMP_FLTATR_ACT_BADARCH, SCMP_ACT_ERRNO(ENOSYS)), name);
    add_rules(filter);
    require(seccomp_export_bpf(filter, fileno(compiled)), name);
    seccomp_release(filter);

    size_t count = 0;
    require(fseek(compiled, 0, SEEK_SET) ? -errno : 0, name);
    printf("\nstatic struct sock_filter %s_code[] = {\n", name);
    for (struct sock_filter step; fread(&step, sizeof step, 1, compiled) == 1; count++)
        printf("    {%#x, %u, %u, %#x},\n", step.code, step.jt, step.jf, step.k);
    printf("};\nconst struct sock_fprog %s = {%zu, %s_code};\n", name, count, name);
    fclose(compiled);
}

int main(void) {
    puts("#include \"fuzzer/campaign/sandbox/filters.h\"");
    print_filter("filter_base", REFUSE, add_base_rules);
    print_filter("filter_alone", SCMP_ACT_ALLOW, add_alone_rules);
    print_filter("filter_server", SCMP_ACT_ALLOW, add_server_rules);
    return fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
