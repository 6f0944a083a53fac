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
} JobSlot;

typedef struct {
    JobSlot slots[LIMIT_JOBS];
    int64_t slot_count, started, running;
    bool failed;
    int interruption;
} Pool;

static bool start_job(Pool *pool, JobSlot *slot, void (*run_job)(void), Error *error) {
    Path path = path_format("fuzz-%ld.log", pool->started);
    slot->log = open(path.text, O_RDWR | O_CREAT | O_TRUNC | O_APPEND | O_CLOEXEC, 0666);
    if (slot->log < 0) return fail(error, "cannot write %s: %m", path.text);
    slot->pid = children_fork(&slot->lifeline);
    if (slot->pid < 0) return fail(error, "cannot start a job: %m");
    if (slot->pid == 0) {
        dup2(slot->log, STDOUT_FILENO);
        dup2(slot->log, STDERR_FILENO);
        run_job();
    }
    slot->number = pool->started++;
    pool->running++;
    return true;
}

static void end_job(Pool *pool, JobSlot *slot) {
    int status = children_end(slot->pid, slot->lifeline);
    log_line("================== Job %ld exited with exit code %d ============", slot->number,
             WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status));
    uint8_t buffer[BUFSIZ];
    lseek(slot->log, 0, SEEK_SET);
    for (ssize_t size; (size = read(slot->log, buffer, sizeof buffer)) > 0;)
        file_write_all(STDERR_FILENO, (Bytes){buffer, size});
    close(slot->log);
    slot->pid = 0;
    pool->running--;
    pool->failed |= status != 0;
}

static void tend(Pool *pool) {
    children_wait(poll_seconds);
    int number = children_take_interruption();
    if (number) pool->interruption = number;
    for (JobSlot *slot = pool->slots; slot < pool->slots + pool->slot_count; slot++) {
        if (slot->pid && number) kill(slot->pid, number);
        if (slot->pid && children_has_ended(slot->pid)) end_job(pool, slot);
    }
    children_reap_orphans();
}

int mode_jobs(const Flags *flags, void (*run_job)(void)) {
    int64_t half_the_cores = MIN(MAX(sysconf(_SC_NPROCESSORS_ONLN) / 2, 1), LIMIT_JOBS);
    Pool pool = {.slot_count = flags->workers > 0 ? flags->workers : half_the_cores};
    Error error;
    while (pool.running || (pool.started < flags->jobs && !pool.interruption)) {
        for (JobSlot *slot = pool.slots; slot < pool.slots + pool.slot_count; slot++)
            if (!slot->pid && pool.started < flags->jobs && !pool.interruption &&
                !start_job(&pool, slot, run_job, &error))
                return status_of_error(&error);
        tend(&pool);
    }
    if (pool.interruption) return status_of_interruption(pool.interruption);
    return W_EXITCODE(pool.failed, 0);
}
