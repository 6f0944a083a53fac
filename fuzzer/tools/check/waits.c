#include "fuzzer/tools/check/waits.h"

#include <string.h>
#include <sys/syscall.h>

#include "fuzzer/engine/execute/startup.h"

/* The start of the file, or "" if it cannot be read. */
static Path read_process_file(pid_t pid, const char *name) {
    Path start;
    Input content = {(uint8_t *)start.text, 0, sizeof start.text - 1};
    Error ignored;
    bool is_read = file_read(path_format("/proc/%d/%s", pid, name).text, &content, &ignored);
    start.text[is_read ? content.size : 0] = '\0';
    return start;
}

/* The file reads "PID (NAME) STATE ...", and the name may hold any character. */
static bool is_blocked(pid_t pid) {
    Path stat = read_process_file(pid, "stat");
    const char *name_end = strrchr(stat.text, ')');
    return name_end && (strncmp(name_end, ") S", 3) == 0 || strncmp(name_end, ") D", 3) == 0);
}

static WaitKind kind_of_wait(pid_t pid) {
    Path call = read_process_file(pid, "syscall");
    char *end;
    long number = strtol(call.text, &end, 10);
    if (end == call.text) return WAIT_OTHER;
    switch (number) {
    case SYS_nanosleep:
    case SYS_clock_nanosleep: return WAIT_SLEEP;
    case SYS_futex: return WAIT_THREAD;
    case SYS_wait4:
    case SYS_waitid: return WAIT_CHILD;
#ifdef SYS_poll
    case SYS_poll:
    case SYS_select:
    case SYS_epoll_wait:
#endif
    case SYS_ppoll:
    case SYS_pselect6:
    case SYS_epoll_pwait:
    case SYS_read:
    case SYS_write:
    case SYS_recvfrom:
    case SYS_recvmsg:
    case SYS_fsync:
    case SYS_fdatasync: return WAIT_IO;
    default: return WAIT_OTHER;
    }
}

void waits_poll(Waits *waits, const Worker *worker) {
    if (!worker_is_intact(worker) || worker->recorder->phase != PHASE_RUNNING) return;
    waits->polls++;
    /* A fork server always waits for its child, which is no fault of the target's. */
    pid_t pid = startup.has_harness ? worker->pid : worker->recorder->child;
    if (pid <= 0 || !is_blocked(pid)) return;
    waits->blocked++;
    waits->kinds[kind_of_wait(pid)]++;
}

WaitKind waits_commonest(const Waits *waits) {
    WaitKind found = 0;
    for (WaitKind kind = 0; kind < WAIT_KINDS; kind++)
        if (waits->kinds[kind] > waits->kinds[found]) found = kind;
    return found;
}
