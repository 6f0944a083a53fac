#include "fuzzer/campaign/workers/replayer.h"

#include <stdlib.h>

#include "fuzzer/campaign/workers/children.h"
#include "fuzzer/campaign/workers/serve.h"

enum { MOST_LOSSES = 3 };

static const double poll_seconds = 0.005;
static const double seconds_for_own_signal = 0.02; /* when a whole job is being ended */

Replayer *replayer_create(const Settings *settings, const char *scratch, Output output,
                          Error *error) {
    Replayer *replayer = calloc(1, sizeof *replayer);
    if (!replayer) abort();
    replayer->timeout = settings->timeout;
    WorkerPlan plan = {settings, NULL, scratch, ROLE_REPLAY, output, .seed = 0};
    if (worker_create(&replayer->worker, plan, error)) return replayer;
    replayer_destroy(replayer);
    return NULL;
}

void replayer_destroy(Replayer *replayer) {
    if (replayer) worker_destroy(&replayer->worker);
    free(replayer);
}

void replayer_reset(Replayer *replayer) {
    worker_kill(&replayer->worker);
}

void replayer_finish(Replayer *replayer) {
    Worker *worker = &replayer->worker;
    worker->channel->stop = true;
    sem_post(&worker->channel->inbox_bell);
    for (int status; worker->pid && !worker_reap(worker, &status) && !children_interruptions();)
        children_wait(poll_seconds);
}

/* Returns whether the guest failed. */
static bool read_messages(Replayer *replayer) {
    Worker *worker = &replayer->worker;
    bool failed = false;
    uint32_t kind;
    while (ring_take(worker->outbox, &kind, &worker->message) == RING_TAKEN) {
        Bytes body = input_bytes(&worker->message);
        if (kind == MESSAGE_GUEST_FAILURE)
            failed = failure_from_message(&replayer->failure, body, &body);
        else if ((kind == MESSAGE_HOLD || kind == MESSAGE_RELEASE) && replayer->on_entry)
            replayer->on_entry(replayer->context, kind, body);
    }
    return failed;
}

static bool renew_state(Replayer *replayer, Error *error) {
    WorkerPlan plan = replayer->worker.plan;
    worker_destroy(&replayer->worker);
    return worker_create(&replayer->worker, plan, error);
}

static Health run_once(Replayer *replayer, Bytes input, Error *error) {
    Worker *worker = &replayer->worker;
    uint64_t replayed = worker->channel->replayed;
    worker->map->faults.plan = replayer->faults;
    if (!ring_put(worker->inbox, MESSAGE_REPLAY, input)) return HEALTH_LOST;
    sem_post(&worker->channel->inbox_bell);
    if (!worker->pid && !worker_start(worker, error)) return HEALTH_BROKEN;
    for (bool guest_failed = false; !children_interruptions();) {
        children_wait(poll_seconds);
        bool done = worker->channel->replayed != replayed && worker_is_intact(worker);
        guest_failed |= read_messages(replayer);
        if (done) return guest_failed ? HEALTH_FAILED : HEALTH_GOOD;
        if (replayer->on_poll) replayer->on_poll(replayer->context);
        Health health = watchdog_check(worker, replayer->timeout, &replayer->failure, error);
        bool was_killed = health == HEALTH_FAILED && replayer->failure.killed;
        if (was_killed) children_wait(seconds_for_own_signal);
        if (health != HEALTH_GOOD && !(was_killed && children_interruptions())) return health;
    }
    fail(error, "interrupted");
    return HEALTH_BROKEN;
}

static void take_reproducer(Replayer *replayer) {
    const CoverageMap *map = replayer->worker.map;
    /* A harness's own test injects no fault, so it would pass while the bug is there. */
    if (!map->run.has_advice || replayer->failure.guest.fault_count) return;
    Reproducer *copy = &replayer->failure.reproducer;
    *copy = map->advice.reproducer;
    copy->suffix[sizeof copy->suffix - 1] = copy->text[sizeof copy->text - 1] = '\0';
}

ReplayResult replayer_run(Replayer *replayer, Bytes input, Error *error) {
    input.size = MIN(input.size, replayer->worker.plan.settings->max_len);
    for (int losses = 0; losses < MOST_LOSSES; losses++) {
        Health health = run_once(replayer, input, error);
        children_reap_orphans();
        if (health == HEALTH_GOOD) return REPLAY_PASSED;
        if (health == HEALTH_FAILED && failure_is_exit_at_fault(&replayer->failure))
            return REPLAY_PASSED;
        if (health == HEALTH_FAILED) return take_reproducer(replayer), REPLAY_FAILED;
        if (health == HEALTH_BROKEN || !renew_state(replayer, error)) return REPLAY_ERROR;
        if (health == HEALTH_CORRUPTED) return REPLAY_FAILED;
    }
    fail(error, "something keeps killing %s", replayer->worker.plan.settings->target);
    return REPLAY_ERROR;
}
