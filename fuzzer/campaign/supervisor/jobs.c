/* Keeps a campaign's workers alive, and takes what they report. */
#include "fuzzer/base/limits.h"
#include "fuzzer/campaign/failure/symbolizer.h"
#include "fuzzer/campaign/supervisor/campaign.h"
#include "fuzzer/campaign/supervisor/uninstrumented.h"
#include "fuzzer/campaign/workers/replayer.h"
#include "fuzzer/campaign/workers/serve.h"

enum { MOST_FALSE_STARTS = 50, SHORT_TIMEOUT_FACTOR = 10 };

static const double shortest_timeout = 0.03;

static int job_number(const Campaign *campaign, const Job *job) {
    return (int)(job - campaign->jobs);
}

Endings job_endings(const Job *job) {
    Endings endings = job->past_endings;
    if (worker_is_intact(&job->worker)) endings_add(&endings, job->worker.channel->endings);
    return endings;
}

uint64_t jobs_executions(const Campaign *campaign) {
    uint64_t executions = campaign->earlier_executions;
    FOR_EACH_JOB (campaign) executions += job->past_executions + worker_executions(&job->worker);
    return executions;
}

static bool create_worker(Campaign *campaign, Job *job, Error *error) {
    /* A resumed campaign should not repeat itself. */
    uint64_t seed = mix3(campaign->settings.seed, campaign->earlier_executions,
                         (uint64_t)job->renewals << 32 | job_number(campaign, job));
    WorkerPlan plan = {&campaign->settings, &campaign->dictionary, campaign->scratch,
                       ROLE_FUZZ,           campaign->output,      seed};
    if (!worker_create(&job->worker, plan, error)) return false;
    job->worker.channel->run_limit = job->run_limit - MIN(job->run_limit, job->past_executions);
    job->worker.channel->stop = campaign->ended > 0;
    job->worker.channel->keeps_seeds = campaign->keeps_seeds;
    suite_files_deal(&campaign->suite, &job->worker, job_number(campaign, job),
                     campaign->settings.jobs);
    job->cursor = (FeedCursor){.own_from = campaign->feed.list.count};
    feed_deliver(&campaign->feed, &job->cursor, &job->worker, job_number(campaign, job));
    return true;
}

static void warn_once(Campaign *campaign, Bytes text) {
    Path warning = path_format("%.*s", (int)text.size, text.data);
    if (warnings_add(&campaign->warnings, campaign->arena, warning.text))
        notice("warning: %s", warning.text);
}

static void check_instrumentation(Campaign *campaign) {
    Uninstrumented found = uninstrumented_find(campaign->arena);
    campaign->keeps_seeds = found.count > 0;
    for (size_t i = 0; i < found.count; i++)
        warn_once(campaign,
                  bytes_of_text(path_format("%s. " UNINSTRUMENTED_ADVICE, found.items[i]).text));
}

bool jobs_start(Campaign *campaign, Error *error) {
    check_instrumentation(campaign);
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
bool job_renew(Campaign *campaign, Job *job, Error *error) {
    Worker *worker = &job->worker;
    bool intact = worker_is_intact(worker);
    job->false_starts = intact && worker->channel->searching ? 0 : job->false_starts + 1;
    if (job->false_starts == MOST_FALSE_STARTS)
        return fail(error,
                    "workers keep dying before they have run the seeds. Is memory short, or "
                    "does %s write wildly? Build it with -fsanitize=address",
                    campaign->settings.target);
    job->past_executions += worker_executions(worker);
    job->past_endings = job_endings(job);
    job->renewals++;
    worker_destroy(worker);
    return store_flush(&campaign->store, error) && create_worker(campaign, job, error);
}

/* The engine's own warnings are few, and are never dropped. */
static void take_harness_warning(Campaign *campaign, Bytes text) {
    Path last = path_format("the target exceeds the limit of %zu different warnings; no more from "
                            "lpc_warn are shown",
                            LIMIT_WARNINGS);
    warn_once(campaign,
              campaign->warnings.count < LIMIT_WARNINGS ? text : bytes_of_text(last.text));
}

static void warn_of_limit(Campaign *campaign, size_t limit, const char *what,
                          const char *consequence) {
    Path text = path_format("the target exceeds the limit of %zu %s; %s", limit, what, consequence);
    warn_once(campaign, bytes_of_text(text.text));
}

static void check_limits(Campaign *campaign, const Worker *worker) {
#define WARN_IF_REACHED(id, ...)                                                                   \
    if (worker->map->limits_reached >> MAP_LIMIT_##id & 1) warn_of_limit(campaign, __VA_ARGS__);
    MAP_LIMITS(WARN_IF_REACHED)
    if (worker->channel->coverage.guest_pcs >= LIMIT_COUNTED_PCS)
        warn_of_limit(campaign, LIMIT_COUNTED_PCS, "counted guest pcs",
                      "their number stops there, but the search does not");
}

static bool has_seen_site(const Campaign *campaign, const char *name) {
    FOR_EACH_JOB (campaign)
        for (size_t i = 0; i < MAP_SITES; i++)
            if (strncmp(job->worker.map->sites[i].name, name, FAULT_NAME_SIZE - 1) == 0)
                return true;
    return false;
}

void jobs_check_fault_names(Campaign *campaign) {
    const FaultFilter *filter = &campaign->settings.faults;
    for (uint32_t i = 0; i < filter->count; i++) {
        Path text = path_format("--faults names %s, but no run reached LPC_FAULT(\"%s\"); "
                                "lpcfuzz check lists the target's fault points",
                                filter->names[i], filter->names[i]);
        if (!has_seen_site(campaign, filter->names[i]))
            warn_once(campaign, bytes_of_text(text.text));
    }
}

static void take_noisy_site(Campaign *campaign, Bytes body) {
    NoisySiteReport report;
    if (body.size != sizeof report) return;
    bytes_move(&report, body.data, sizeof report);
    if (campaign->take_noisy_site) return campaign->take_noisy_site(campaign, &report);
    report.site.name[sizeof report.site.name - 1] = '\0';
    if (site_name_is_guess(report.site.name)) return; /* the user did nothing wrong */
    Path text = path_format("%.*s is noisy: it keeps making new '%s' features, so it is throttled. "
                            "Expect that when the input is the program; but in place of a hash or "
                            "an unbounded number, report a small state",
                            (int)sizeof report.site.name,
                            *report.site.name ? report.site.name : "extra counters",
                            domain_names[report.domain % DOMAIN_COUNT]);
    warn_once(campaign, bytes_of_text(text.text));
}

/* Empty if the function is in a library that only the worker has loaded. */
static Path name_function(uintptr_t address) {
    enum { MOST_INLINED = 32 };
    CodePlace place = {.address = address};
    if (!code_place_locate(&place)) return (Path){""};
    symbolizer_request_own(&place);
    symbolizer_run();
    Frame frames[MOST_INLINED];
    const Frame *frame = &frames[symbolizer_frames(&place, frames, MOST_INLINED) - 1];
    return *frame->function ? path_format("%s", frame->function)
                            : path_format("%s+0x%lx", place.module.text, place.offset);
}

static void take_background(Campaign *campaign, Bytes body) {
    BackgroundReport report;
    if (body.size != sizeof report) return;
    bytes_move(&report, body.data, sizeof report);
    Path names = {""};
    for (size_t i = 0; i < MOST_BACKGROUND_FUNCTIONS && report.functions[i]; i++) {
        Path name = name_function(report.functions[i]);
        if (*name.text)
            names = path_format("%s%s%.200s", names.text, *names.text ? ", " : "", name.text);
    }
    Path text =
        path_format("a background thread runs %s while no input does, so the edges that it "
                    "takes then are ignored. Stop it under LPC_FUZZ, or do not instrument it",
                    *names.text ? names.text : "instrumented code");
    warn_once(campaign, bytes_of_text(text.text));
}

bool job_read_messages(Campaign *campaign, Job *job, Error *error) {
    Worker *worker = &job->worker;
    RingResult result;
    for (uint32_t kind;
         (result = ring_take(worker->outbox, &kind, &worker->message)) == RING_TAKEN;) {
        Bytes body = input_bytes(&worker->message);
        if (kind == MESSAGE_HOLD) store_hold(&campaign->store, body, job_number(campaign, job));
        if (kind == MESSAGE_RELEASE) store_release(&campaign->store, body);
        if (kind == MESSAGE_SEEDED && campaign->front_end->take_seeded)
            campaign->front_end->take_seeded(campaign, (const Coverage *)body.data);
        if (kind == MESSAGE_WARNING) take_harness_warning(campaign, body);
        if (kind == MESSAGE_MEMORY_FULL) warn_once(campaign, body);
        if (kind == MESSAGE_BACKGROUND) take_background(campaign, body);
        if (kind == MESSAGE_NOISY_SITE) take_noisy_site(campaign, body);
        if (kind == MESSAGE_GUEST_FAILURE &&
            failure_from_message(&campaign->failure, body, &body) &&
            !campaign->front_end->take_failure(campaign, job, body, false, error))
            return false;
    }
    if (worker_is_intact(worker)) check_limits(campaign, worker);
    /* The ring is damaged. If more than that is, the watchdog will report it as a finding. */
    if (result == RING_EMPTY || !worker_is_intact(worker)) return true;
    warn_once(campaign, bytes_of_text("the target wrote over the fuzzer's memory; build it with "
                                      "-fsanitize=address to see where"));
    return job_renew(campaign, job, error) && worker_start(worker, error);
}

/* Once a timeout has been found, waiting out every repeat of it would take most of the campaign. So
 * a run is cut short when it is far slower than any that ended. If it was stuck in a new place, the
 * front end runs it again with the full timeout. */
static double current_timeout(const Campaign *campaign, const Worker *worker) {
    double timeout = campaign->settings.timeout;
    if (!campaign->knows_timeout || worker->channel->replaying) return timeout;
    return MIN(timeout, MAX(shortest_timeout, SHORT_TIMEOUT_FACTOR * worker->stopwatch.slowest));
}

bool failure_passes_alone(const Campaign *campaign, Bytes input) {
    Error ignored;
    Replayer *replayer =
        replayer_create(&campaign->settings, campaign->scratch, OUTPUT_KEPT, &ignored);
    if (replayer) replayer->faults = failure_faults_by_context(&campaign->failure);
    bool passes = replayer && replayer_run(replayer, input, &ignored) != REPLAY_FAILED;
    replayer_destroy(replayer);
    return passes;
}

static bool note_death(Campaign *campaign, Job *job, bool cut_short, Error *error) {
    if (failure_is_exit_at_fault(&campaign->failure)) {
        const char *name = failure_last_fault(&campaign->failure);
        Path text = path_format("the target exits after the fault %s. That is no bug, but each "
                                "exit costs a new process; --faults -%s leaves it out",
                                name, name);
        warn_once(campaign, bytes_of_text(text.text));
        return true;
    }
    Bytes input = bytes_of_text("");
    recorder_past_input(job->worker.recorder, 0, &input);
    /* A target may abort when its steps are spent. That is no bug under a short budget. */
    if (worker_is_intact(&job->worker) &&
        spent_short_budget(job->worker.map, campaign->settings.max_steps)) {
        job->worker.evaluator->slow.keeps_steps = true;
        if (failure_passes_alone(campaign, input)) return true;
    }
    return campaign->front_end->take_failure(campaign, job, input, cut_short, error);
}

bool job_tend(Campaign *campaign, Job *job, Error *error) {
    if (job->done) return true;
    double timeout = current_timeout(campaign, &job->worker);
    Health health = watchdog_check(&job->worker, timeout, &campaign->failure, error);
    if (health == HEALTH_GOOD) return true;
    if (health == HEALTH_BROKEN) return false;
    if ((health == HEALTH_FAILED || health == HEALTH_CORRUPTED) &&
        !note_death(campaign, job, timeout < campaign->settings.timeout, error))
        return false;
    if (!job_read_messages(campaign, job, error)) return false;
    job->done = health == HEALTH_DONE || campaign->stop_reason;
    if (job->done || job->worker.pid) return true;
    return (health == HEALTH_FAILED || job_renew(campaign, job, error)) &&
           worker_start(&job->worker, error);
}
