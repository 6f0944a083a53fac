#include "fuzzer/engine/execute/fork_server.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "fuzzer/base/clock.h"
#include "fuzzer/engine/execute/sanitizer.h"
#include "fuzzer/engine/execute/startup.h"
#include "instrument/modules.h"

/* Returns whether any argument had an @@. */
static bool name_input_file(const char *path) {
    bool named = false;
    for (char **argument = startup.argv + 1; *argument; argument++) {
        const char *word = *argument, *mark = strstr(word, "@@");
        if (!mark) continue;
        if (asprintf(argument, "%.*s%s%s", (int)(mark - word), word, path, mark + 2) < 0) abort();
        named = true;
    }
    return named;
}

bool fork_server_start(ForkServer *server, const char *path, Error *error) {
    *server = (ForkServer){0};
    sched_getaffinity(0, sizeof(cpu_set_t), &server->allowed_cores);
    if (!modules_share_counters())
        return errno == ENOEXEC ? fail(error, "a program with its own main must be linked by "
                                              "lpcfuzz-cc, and not with both -flto and lld")
                                : fail(error, "cannot share the edge counters: %m");
    if (name_input_file(path)) {
        server->path = path_format("%s", path);
        return true;
    }
    int file = memfd_create("input", MFD_CLOEXEC);
    if (file < 0 || dup2(file, STDIN_FILENO) < 0) return fail(error, "cannot make a file: %m");
    close(file);
    return true;
}

/* The file is shared with every child, and the last one may have written to it. */
static bool write_standard_input(Bytes input) {
    return pwrite(STDIN_FILENO, input.data, input.size, 0) == (ssize_t)input.size &&
           ftruncate(STDIN_FILENO, (off_t)input.size) == 0 && lseek(STDIN_FILENO, 0, SEEK_SET) == 0;
}

/* Made anew each time, since the program may have removed, replaced or protected it. */
static bool write_input_file(const char *path, Bytes input) {
    remove(path);
    int file = open(path, O_WRONLY | O_CREAT | O_EXCL, 0600);
    if (file < 0) return false;
    bool written = file_write_all(file, input);
    return close(file) == 0 && written;
}

static void skip_leak_check(void) {
    fflush(NULL);
    _exit(EXIT_SUCCESS);
}

/* Keeps the server and its children on one core, since a child on another costs two wake-ups across
 * cores and a cold cache. Now and then the pinning is lifted for a few runs, so that the kernel can
 * move the server off a busy core. */
static void stay_on_one_core(ForkServer *server, uint64_t run) {
    enum { PERIOD = 512, FREE_RUNS = 4 };
    if (run % PERIOD == 0 && CPU_COUNT(&server->allowed_cores))
        sched_setaffinity(0, sizeof(cpu_set_t), &server->allowed_cores);
    int core = run % PERIOD == FREE_RUNS ? sched_getcpu() : -1;
    if (core < 0) return;
    cpu_set_t here;
    CPU_ZERO(&here);
    CPU_SET(core, &here);
    sched_setaffinity(0, sizeof here, &here);
}

/* The server has one thread, so it needs none of fork's locking, which dirties pages on both sides.
 * A sanitizer must hear of a fork, though. */
static pid_t fork_lightly(void) {
    return __sanitizer_set_death_callback ? fork() : _Fork();
}

void fork_server_run(ForkServer *server, Recorder *recorder, HeapWatch *heap, Bytes input) {
    stay_on_one_core(server, recorder->executions);
    bool delivered = *server->path.text ? write_input_file(server->path.text, input)
                                        : write_standard_input(input);
    bool checks_leaks = __lsan_do_recoverable_leak_check && heap_watch_may_check(heap);
    double start = checks_leaks ? clock_now() : 0;
    pid_t child = delivered ? fork_lightly() : -1;
    if (child == 0) {
        if (server->prepare_child) server->prepare_child();
        if (__lsan_do_recoverable_leak_check && !checks_leaks) atexit(skip_leak_check);
        startup_enter_main();
    }
    if (child < 0) {
        recorder->phase = PHASE_REFUSED;
        recorder_write(recorder, path_format("cannot start the program on an input: %m").text);
        _exit(EXIT_FAILURE);
    }
    recorder->child = child;
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
    recorder->child = 0;
    if (checks_leaks) heap->spent += clock_now() - start;
    /* An interpreter's own main tells of a guest's error by its exit status. */
    coverage_map.run.has_error |= status && coverage_map.input_is_program;
    if (!WIFSIGNALED(status) && !recorder->reported) return;
    recorder->child_status = status;
    _exit(EXIT_FAILURE);
}
