/* Keeps a campaign's workers alive, and takes what they report. */
#include <xxhash.h>

#include "fuzzer/campaign/campaign.h"
#include "fuzzer/supervise/replayer.h"

enum { MOST_FALSE_STARTS = 50, IMPATIENCE_MARGIN = 10 };

static const double shortest_patience = 0.03;

static int job_number(const Campaign *campaign, const Job *job) {
    return (int)(job - campaign->jobs);
}

uint64_t jobs_executions(const Campaign *campaign) {
    uint64_t executions = campaign->writer.earlier.executions;
    for (const Job *job = campaign->jobs; job < campaign->jobs + campaign->settings.jobs; job++)
        executions += job->past_executions + worker_executions(&job->worker);
    return executions;
}

static bool create_worker(Campaign *campaign, Job *job, Error *error) {
    /* A resumed campaign should not repeat itself. */
    uint64_t seed = mix3(campaign->settings.seed, campaign->writer.earlier.executions,
                         (uint64_t)job->renewals << 32 | job_number(campaign, job));
    WorkerPlan plan = {&campaign->settings, &campaign->dictionary, campaign->writer.scratch.text,
                       ROLE_FUZZ,           OUTPUT_DROPPED,        seed};
    if (!worker_create(&job->worker, plan, error)) return false;
    job->worker.channel->run_limit = job->run_limit - MIN(job->run_limit, job->past_executions);
    job->worker.channel->stop = campaign->ended > 0;
    job->cursor = (FeedCursor){.own_from = campaign->feed.list.count};
    feed_deliver(&campaign->feed, &job->cursor, &job->worker, job_number(campaign, job));
    return true;
}

bool jobs_start(Campaign *campaign, Error *error) {
    uint64_t count = campaign->settings.jobs, runs = campaign->settings.runs;
    campaign->jobs = ARENA_NEW(campaign->arena, Job, count);
    arena_hide_from_children(campaign->arena, true);
    for (uint64_t i = 0; i < count; i++) {
        Job *job = &campaign->jobs[i];
        job->run_limit = runs == NO_RUN_LIMIT ? runs : runs / count + (i < runs % count);
        if (!create_worker(campaign, job, error) || !worker_start(&job->worker, error))
            return false;
    }
    return true;
}

void jobs_end(Campaign *campaign) {
    for (uint64_t i = 0; campaign->jobs && i < campaign->settings.jobs; i++)
        if (campaign->jobs[i].worker.arena) worker_kill(&campaign->jobs[i].worker);
}

/* The state of a worker that died in the engine may be half written; the corpus restores it. */
static bool renew_worker(Campaign *campaign, Job *job, Error *error) {
    Worker *worker = &job->worker;
    bool intact = worker_is_intact(worker);
    job->false_starts = intact && worker->channel->searching ? 0 : job->false_starts + 1;
    if (job->false_starts == MOST_FALSE_STARTS)
        return fail(error,
                    "workers keep dying before they have run the seeds. Is memory short, or "
                    "does %s write wildly? Build it with -fsanitize=address",
                    campaign->settings.target);
    job->past_executions += worker_executions(worker);
    job->past_rejected += intact ? worker->channel->rejected : 0;
    job->renewals++;
    worker_destroy(worker);
    return store_flush(&campaign->store, error) && create_worker(campaign, job, error);
}

static bool add_finding(Campaign *campaign, const Job *job, Bytes input, const Recorder *recorder,
                        Error *error) {
    const Failure *failure = &campaign->failure;
    Finding finding = {.failure = failure, .input = input};
    finding.record.seconds = campaign->writer.earlier.seconds + failure->time - campaign->started;
    finding.record.executions =
        jobs_executions(campaign) - worker_executions(&job->worker) + failure->executions;
    return registry_add(&campaign->registry, finding, recorder, error);
}

static void warn_once(Campaign *campaign, Bytes text) {
    Cell *cell = table_put(&campaign->warnings, campaign->arena, XXH3_64bits(text.data, text.size));
    if (!cell->value++) notice("warning: %.*s", (int)text.size, text.data);
}

bool job_read_messages(Campaign *campaign, Job *job, Error *error) {
    Worker *worker = &job->worker;
    RingResult result;
    for (uint32_t kind;
         (result = ring_take(worker->outbox, &kind, &worker->message)) == RING_TAKEN;) {
        Bytes body = input_bytes(&worker->message);
        if (kind == MESSAGE_HOLD) store_hold(&campaign->store, body, job_number(campaign, job));
        if (kind == MESSAGE_RELEASE) store_release(&campaign->store, body);
        if (kind == MESSAGE_NOISE) warn_once(campaign, body);
        if (kind == MESSAGE_GUEST_FAILURE &&
            failure_from_message(&campaign->failure, body, &body) &&
            !add_finding(campaign, job, body, NULL, error))
            return false;
    }
    /* Wider damage is for the watchdog, which makes a finding of it. */
    if (result == RING_EMPTY || !worker_is_intact(worker)) return true;
    warn_once(campaign, bytes_of_text("the target wrote over the fuzzer's memory; build it with "
                                      "-fsanitize=address to see where"));
    return renew_worker(campaign, job, error) && worker_start(worker, error);
}

/* Anyone can send SIGKILL, so the input is blamed only if it dies that way again. */
static bool was_killed_from_outside(Campaign *campaign, Bytes input) {
    Identity identity = identify(&campaign->failure);
    if (!campaign->failure.killed || registry_knows(&campaign->registry, &identity)) return false;
    Error ignored;
    Replayer *replayer =
        replayer_create(&campaign->settings, campaign->writer.scratch.text, OUTPUT_KEPT, &ignored);
    bool innocent = replayer && replayer_run(replayer, input, &ignored) != REPLAY_FAILED;
    replayer_destroy(replayer);
    Path path = path_format("%s/killed-input", campaign->writer.folder.text);
    if (innocent && file_write(path.text, campaign->writer.staging.text, input, &ignored))
        notice("a worker was killed, and its input does not do that alone; see %s", path.text);
    return innocent;
}

/* Once a timeout is known, waiting out every repeat of it would be most of the campaign. A run far
 * slower than any that ended is cut short; if it is stuck somewhere new, it gets a full wait. */
static double patience(const Campaign *campaign, const Worker *worker) {
    double timeout = campaign->settings.timeout;
    if (!campaign->registry.has_timeout || worker->channel->replaying) return timeout;
    return MIN(timeout, MAX(shortest_patience, IMPATIENCE_MARGIN * worker->stopwatch.slowest));
}

static bool note_failure(Campaign *campaign, Job *job, bool cut_short, Error *error) {
    const Recorder *recorder = job->worker.recorder;
    Bytes input = bytes_of_text("");
    recorder_past_input(recorder, 0, &input);
    if (cut_short && campaign->failure.kind == FAILURE_TIMEOUT) {
        Identity identity = identify(&campaign->failure);
        if (!registry_knows(&campaign->registry, &identity))
            ring_put(job->worker.inbox, MESSAGE_REPLAY, input);
        return true;
    }
    if (!was_killed_from_outside(campaign, input))
        return add_finding(campaign, job, input, recorder, error);
    /* A seed or a stored input must not be lost with the run; a new worker gets them all again. */
    return !job->worker.channel->replaying ||
           (job_read_messages(campaign, job, error) && renew_worker(campaign, job, error));
}

bool job_tend(Campaign *campaign, Job *job, Error *error) {
    if (job->done) return true;
    double timeout = patience(campaign, &job->worker);
    Health health = watchdog_check(&job->worker, timeout, &campaign->failure, error);
    if (health == HEALTH_GOOD) return true;
    if (health == HEALTH_BROKEN) return false;
    if ((health == HEALTH_FAILED || health == HEALTH_SHAKEN) &&
        !note_failure(campaign, job, timeout < campaign->settings.timeout, error))
        return false;
    if (!job_read_messages(campaign, job, error)) return false;
    job->done = health == HEALTH_DONE || campaign->ended > 0;
    if (job->done || job->worker.pid) return true;
    return (health == HEALTH_FAILED || renew_worker(campaign, job, error)) &&
           worker_start(&job->worker, error);
}
