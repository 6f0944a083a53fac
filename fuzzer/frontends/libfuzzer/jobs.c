/* -jobs: whole campaigns, -workers of them at a time, each with a log of its own. */
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "fuzzer/base/limits.h"
#include "fuzzer/campaign/workers/children.h"
#include "fuzzer/frontends/libfuzzer/modes.h"

static const double poll_seconds = 1;

typedef struct {
    pid_t pid; /* 0: free */
    int lifeline, log;
    int64_t number;
} Seat;

typedef struct {
    Seat seats[LIMIT_JOBS];
    int64_t seat_count, started, running;
    bool failed;
    int interruption;
} Pool;

static bool start_job(Pool *pool, Seat *seat, void (*run_job)(void), Error *error) {
    Path path = path_format("fuzz-%ld.log", pool->started);
    seat->log = open(path.text, O_RDWR | O_CREAT | O_TRUNC | O_APPEND | O_CLOEXEC, 0666);
    if (seat->log < 0) return fail(error, "cannot write %s: %m", path.text);
    seat->pid = children_fork(&seat->lifeline);
    if (seat->pid < 0) return fail(error, "cannot start a job: %m");
    if (seat->pid == 0) {
        dup2(seat->log, STDOUT_FILENO);
        dup2(seat->log, STDERR_FILENO);
        run_job();
    }
    seat->number = pool->started++;
    pool->running++;
    return true;
}

static void end_job(Pool *pool, Seat *seat) {
    int status = children_end(seat->pid, seat->lifeline);
    log_line("================== Job %ld exited with exit code %d ============", seat->number,
             WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status));
    uint8_t buffer[BUFSIZ];
    lseek(seat->log, 0, SEEK_SET);
    for (ssize_t size; (size = read(seat->log, buffer, sizeof buffer)) > 0;)
        file_write_all(STDERR_FILENO, (Bytes){buffer, size});
    close(seat->log);
    seat->pid = 0;
    pool->running--;
    pool->failed |= status != 0;
}

static void tend(Pool *pool) {
    children_wait(poll_seconds);
    int number = children_take_interruption();
    if (number) pool->interruption = number;
    for (Seat *seat = pool->seats; seat < pool->seats + pool->seat_count; seat++) {
        if (seat->pid && number) kill(seat->pid, number);
        if (seat->pid && children_has_ended(seat->pid)) end_job(pool, seat);
    }
    children_reap_orphans();
}

int mode_jobs(const Flags *flags, void (*run_job)(void)) {
    int64_t half_the_cores = MIN(MAX(sysconf(_SC_NPROCESSORS_ONLN) / 2, 1), LIMIT_JOBS);
    Pool pool = {.seat_count = flags->workers > 0 ? flags->workers : half_the_cores};
    Error error;
    while (pool.running || (pool.started < flags->jobs && !pool.interruption)) {
        for (Seat *seat = pool.seats; seat < pool.seats + pool.seat_count; seat++)
            if (!seat->pid && pool.started < flags->jobs && !pool.interruption &&
                !start_job(&pool, seat, run_job, &error))
                return status_of_error(&error);
        tend(&pool);
    }
    if (pool.interruption) return status_of_interruption(pool.interruption);
    return W_EXITCODE(pool.failed, 0);
}
