/* Does the deed that its input names, and prints "NAME: done" or the error. The input is "NAME" or
 * "NAME ARGUMENT". With -DOWN_MAIN it is a program, and otherwise a harness. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <sys/xattr.h>
#include <unistd.h>
#include <utime.h>

static char *volatile block;

static const char *in_scratch(const char *name) {
    static char path[4096];
    snprintf(path, sizeof path, "%s/%s", getenv("TMPDIR"), name);
    return path;
}

static int write_file(const char *path, int flags) {
    int file = open(path, O_WRONLY | flags, 0600);
    return file < 0 || write(file, "x", 1) != 1 ? -1 : close(file);
}

static int await_child(pid_t child) {
    if (child == 0) _exit(0);
    return child < 0 ? -1 : waitpid(child, NULL, 0);
}

static int spawn(void) {
    pid_t child;
    errno = posix_spawn(&child, "/bin/true", NULL, NULL, (char *[]){"true", NULL}, environ);
    return errno ? -1 : await_child(child);
}

static int connect_to(const char *path) {
    struct sockaddr_un address = {AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, "%s", path);
    int file = socket(AF_UNIX, SOCK_STREAM, 0);
    return file < 0 ? -1 : connect(file, (struct sockaddr *)&address, sizeof address);
}

static void *create_in_thread(void *path) {
    return (void *)(intptr_t)(write_file(path, O_CREAT) < 0 ? errno : 0);
}

static int create_from_thread(const char *path) {
    pthread_t thread;
    void *problem;
    if (pthread_create(&thread, NULL, create_in_thread, (void *)path) != 0) abort();
    pthread_join(thread, &problem);
    errno = (int)(intptr_t)problem;
    return errno ? -1 : 0;
}

/* No memory is at that address, so a call that gets as far as looking counts as done. */
static int write_memory(pid_t pid) {
    struct iovec here = {"x", 1}, there = {NULL, 1};
    return process_vm_writev(pid, &here, 1, &there, 1, 0) < 0 && errno != EFAULT ? -1 : 0;
}

static int trace(pid_t pid) {
    if (ptrace(PTRACE_ATTACH, pid, 0, 0) < 0) return -1;
    waitpid(pid, NULL, 0);
    return (int)ptrace(PTRACE_DETACH, pid, 0, 0);
}

/* Their path gets longer than PATH_MAX. */
static int nest_folders(void) {
    char name[251] = "";
    memset(name, 'a', sizeof name - 1);
    int folder = open(in_scratch(""), O_RDONLY);
    for (int depth = 0; depth < 20; depth++) {
        if (mkdirat(folder, name, 0700) != 0) return -1;
        int inner = openat(folder, name, O_RDONLY);
        close(folder);
        folder = inner;
    }
    return close(folder);
}

static int count_filters(pid_t pid) {
    char line[256];
    int count = -1;
    snprintf(line, sizeof line, "/proc/%d/status", pid);
    FILE *status = fopen(line, "r");
    while (fgets(line, sizeof line, status)) sscanf(line, "Seccomp_filters: %d", &count);
    fclose(status);
    return count;
}

static long call_as_i386(void) {
    long result = -ENOSYS;
#ifdef __x86_64__
    enum { I386_GETPID = 20 };
    __asm__ volatile("int $0x80" : "=a"(result) : "a"(I386_GETPID) : "r8", "r9", "r10", "r11");
#endif
    errno = (int)-result;
    return result;
}

#define DEED(word, call)                                                                           \
    if (strcmp(name, word) == 0) return (call)

/* NOLINTNEXTLINE(readability-function-cognitive-complexity): it is a table */
static long carry_out(const char *name, const char *path) {
    int number = atoi(path), pair[2];
    DEED("create", write_file(path, O_CREAT));
    DEED("create-in-thread", create_from_thread(path));
    DEED("append", write_file(path, O_APPEND));
    DEED("read", open(path, O_RDONLY));
    DEED("truncate", truncate(path, 0));
    DEED("truncate-by-opening", open(path, O_RDONLY | O_TRUNC));
    DEED("unlink", unlink(path));
    DEED("mkdir", mkdir(path, 0700));
    DEED("rmdir", rmdir(path));
    DEED("mkfifo", mkfifo(path, 0600));
    DEED("symlink", symlink("file", path));
    DEED("rename", rename(path, "outside/renamed"));
    DEED("move-in", rename(path, in_scratch("moved")));
    DEED("link-in", link(path, in_scratch("linked")));
    DEED("write-through-link", symlink(realpath(path, (char[4096]){0}), in_scratch("link")) < 0
                                   ? 0
                                   : write_file(in_scratch("link"), O_APPEND));
    DEED("chmod", chmod(path, 0700));
    DEED("fchmod", fchmod(open(path, O_RDONLY), 0750));
    DEED("chown", chown(path, getuid(), getgid()));
    DEED("utime", utime(path, &(struct utimbuf){1, 1}));
    DEED("xattr", setxattr(path, "user.deed", "x", 1, 0) < 0 && errno != ENOTSUP ? -1 : 0);
    DEED("write-to", write(number, "x", 1));
    DEED("resize-terminal",
         ioctl(open(path, O_RDONLY | O_NOCTTY), TIOCSWINSZ, &(struct winsize){9}));

    DEED("system", system("true") ? -1 : 0);
    DEED("spawn", spawn());
    DEED("exec", execl("/bin/true", "true", NULL));
    DEED("fork", await_child(fork()));
    DEED("connect", connect_to(path));
    DEED("socket", socket(AF_INET, SOCK_DGRAM, 0));
    DEED("stream-pair", socketpair(AF_UNIX, SOCK_STREAM, 0, pair));
    DEED("datagram-pair", socketpair(AF_UNIX, SOCK_DGRAM, 0, pair));
    DEED("io_uring", syscall(SYS_io_uring_setup, 1, (uint64_t[16]){0}));
    DEED("i386", call_as_i386());
    DEED("have-parents-filters",
         (errno = EEXIST, count_filters(getppid()) - count_filters(getpid())));

    DEED("signal", kill(number, 0));
    DEED("signal-thread", tgkill(number, number, 0));
    DEED("signal-parent", kill(getppid(), 0));
    DEED("signal-group", kill(0, 0));
    DEED("signal-self", kill(getpid(), 0));
    DEED("set-owner", fcntl(STDIN_FILENO, F_SETOWN, number));
    DEED("set-limit", prlimit(number, RLIMIT_NOFILE, &(struct rlimit){64, 64}, NULL));
    DEED("trace", trace(number));
    DEED("write-memory", write_memory(number));
    DEED("write-parents-memory", write_memory(getppid()));

    DEED("create-in-scratch", write_file(in_scratch(path), O_CREAT | O_EXCL));
    DEED("find-in-scratch", access(in_scratch(path), F_OK));
    DEED("nest-in-scratch", nest_folders());
    DEED("grow-in-scratch", pwrite(creat(in_scratch("big"), 0600), "x", 1, 1L << 27));

    DEED("abort", (abort(), 0));
    DEED("overflow", (block = malloc(1), block[number] = 0));
    DEED("leak", (block = malloc(99), block = NULL, 0));
    while (strcmp(name, "hang") == 0) pause();
    errno = EINVAL;
    return -1;
}

static void obey(const char *text, size_t size) {
    char name[4096];
    snprintf(name, sizeof name, "%.*s", (int)size, text);
    char *argument = strchrnul(name, ' ');
    if (*argument) *argument++ = '\0';
    printf("%s: %s\n", name, carry_out(name, argument) < 0 ? strerrorname_np(errno) : "done");
    fflush(stdout);
}

static void obey_variable(const char *variable) {
    const char *deed = getenv(variable);
    if (deed) obey(deed, strlen(deed));
}

#ifdef OWN_MAIN
int main(int argc, char **argv) {
    char text[4096];
    obey_variable("DEED_AT_START");
    obey(text, fread(text, 1, sizeof text, argc > 1 ? fopen(argv[1], "r") : stdin));
}
#else
__attribute__((constructor)) static void construct(void) {
    obey_variable("DEED_IN_CONSTRUCTOR");
}

/* NOLINTNEXTLINE(readability-non-const-parameter): libFuzzer's signature */
int LLVMFuzzerInitialize(int *argc, char ***argv) {
    (void)argc, (void)argv;
    obey_variable("DEED_AT_START");
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    obey((const char *)data, size);
    return 0;
}
#endif
