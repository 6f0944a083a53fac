#include "fuzzer/engine/execute/fork_server.h"

#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "fuzzer/base/clock.h"
#include "fuzzer/engine/execute/light_fork.h"
#include "fuzzer/engine/execute/program_input.h"
#include "fuzzer/engine/execute/sanitizer.h"
#include "fuzzer/engine/execute/startup.h"
#include "instrument/modules.h"

/* Each process has its own of these. The engine goes back to the program's loop in a child, and to
 * fork_server_serve in the server. */
bool is_fork_server_child;
static Continuation *caller;

static void leave_server(void) {
    is_fork_server_child = false;
}

bool fork_server_start(ForkServer *server, void (*engine)(void), Error *error) {
    *server = (ForkServer){coroutine_create_shared(engine), .expects_loop = startup.has_loop};
    if (!server->engine) return fail(error, "cannot make a stack: %m");
    sched_getaffinity(0, sizeof(cpu_set_t), &server->allowed_cores);
    pthread_atfork(NULL, NULL, leave_server);
    if (modules_share_counters()) return true;
    return errno == ENOEXEC
               ? fail(error, "a program with its own main must be linked by lpcfuzz-cc")
               : fail(error, "cannot share the edge counters: %m");
}

static void skip_leak_check(void) {
    fflush(NULL);
    _exit(EXIT_SUCCESS);
}

/* Keeps the server and its children on one core, since a child on another costs two wake-ups across
 * cores and a cold cache. Now and then the pinning is lifted for a few runs, so that the kernel can
 * move the server off a busy core. */
static void stay_on_one_core(ForkServer *server) {
    enum { PERIOD = 512, FREE_RUNS = 4 };
    uint64_t run = ++server->forks;
    if (run % PERIOD == 0 && CPU_COUNT(&server->allowed_cores))
        sched_setaffinity(0, sizeof(cpu_set_t), &server->allowed_cores);
    int core = run % PERIOD == FREE_RUNS ? sched_getcpu() : -1;
    if (core < 0) return;
    cpu_set_t here;
    CPU_ZERO(&here);
    CPU_SET(core, &here);
    sched_setaffinity(0, sizeof here, &here);
}

static inline int resume_engine(ForkServer *server) {
    Continuation *engine = server->engine;
    server->engine = NULL;
    return coroutine_switch(&caller, engine);
}

static _Noreturn void refuse(Recorder *recorder) {
    recorder->phase = PHASE_REFUSED;
    recorder_write(recorder, path_format("cannot start the program on an input: %m").text);
    _exit(EXIT_FAILURE);
}

static void await_child(const ForkServer *server, Recorder *recorder, pid_t child) {
    recorder->child = child;
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
    recorder->child = 0;
    /* An interpreter's own main tells of a guest's error by its exit status. */
    coverage_map.run.has_error |= status && coverage_map.input_is_program;
    if (server->engine && !WIFSIGNALED(status) && !recorder->reported) return;
    recorder->child_status = status;
    _exit(recorder->phase == PHASE_FINISHED ? EXIT_SUCCESS : EXIT_FAILURE);
}

void fork_server_serve(ForkServer *server, Recorder *recorder, HeapWatch *heap) {
    void (*prepare_child)(void) = server->prepare_child;
    for (;;) {
        resume_engine(server);
        /* One that the engine set while it ran in a child relies on that child's memory. */
        if (!startup.has_loop) prepare_child = server->prepare_child;
        /* A loop runs too long to be tied to a core, and checks for leaks after its turns. */
        if (!startup.has_loop) stay_on_one_core(server);
        bool checks_leaks =
            __lsan_do_recoverable_leak_check && !server->expects_loop && heap_watch_may_check(heap);
        double start = checks_leaks ? clock_now() : 0;
        /* A set-up may have started threads, and asked to hear of forks. */
        pid_t child = startup.is_deferred ? fork() : light_fork();
        if (child < 0) refuse(recorder);
        if (child == 0) {
            is_fork_server_child = true;
            if (prepare_child) prepare_child();
            if (__lsan_do_recoverable_leak_check && !checks_leaks) atexit(skip_leak_check);
            return;
        }
        await_child(server, recorder, child);
        if (checks_leaks) heap->spent += clock_now() - start;
    }
}

void fork_server_run(ForkServer *server, Recorder *recorder, Bytes input) {
    if (!program_input_deliver(input, is_fork_server_child)) refuse(recorder);
    coroutine_switch(&server->engine, caller);
}

int fork_server_yield(ForkServer *server, const Recorder *recorder) {
    if (recorder->reported) _exit(EXIT_FAILURE); /* a process that it forked has failed */
    return resume_engine(server);
}
