/* lpcfuzz run: the front end for a campaign that keeps a folder and goes on after a finding. */
#include "fuzzer/base/clock.h"
#include "fuzzer/base/meter.h"
#include "fuzzer/base/terminal.h"
#include "fuzzer/campaign/findings/intake.h"
#include "fuzzer/campaign/storage/functions.h"
#include "fuzzer/campaign/supervisor/campaign_folder.h"
#include "fuzzer/campaign/workers/children.h"
#include "fuzzer/frontends/cli/target_commands.h"
#include "fuzzer/tools/ui/progress.h"
#include "fuzzer/tools/ui/summary.h"
#include "instrument/modules.h"

static const double save_seconds = 0.5, save_hits_seconds = 30, triage_poll_seconds = 0.01;
static const double seconds_to_stop = 0.5; /* for workers to finish their runs */
static const double seconds_to_triage = 15, seconds_to_triage_when_interrupted = 1;

typedef struct {
    Campaign campaign;
    CampaignFolder folder;
    double last_save, last_save_of_hits, last_gain; /* by clock_now */
    double gain_date;
    uint64_t features; /* at the last gain */
    Coverage reached;  /* the most of any worker since this start, dead ones too */
    bool replayed;     /* a worker has run all the stored corpus */
    InputKind input;   /* the latest that a worker reported, in this run or an earlier one */
    FunctionList functions;
    Progress progress;
} FolderRun;

static bool start(FolderRun *run, Error *error) {
    Campaign *campaign = &run->campaign;
    if (!campaign_open(campaign, error) || !campaign_folder_open(&run->folder, campaign, error))
        return false;
    const Writer *writer = &run->folder.writer;
    campaign->earlier_executions = writer->earlier.executions;
    run->last_save = run->last_save_of_hits = run->last_gain = clock_now();
    run->gain_date = writer->earlier.last_gain;
    run->input = writer->earlier.input;
    progress_start(&run->progress, &run->folder.totals);
    return true;
}

/* This writer's figures. Until the stored corpus has been replayed, the workers have reached less
 * than the campaign has, so the coverage of earlier runs is kept. */
static Totals count_up(FolderRun *run) {
    const Campaign *campaign = &run->campaign;
    const Totals *earlier = &run->folder.writer.earlier;
    double now = campaign->ended ? campaign->ended : clock_now();
    Totals totals = {.seconds = earlier->seconds + now - campaign->started,
                     .executions = jobs_executions(campaign),
                     .endings = earlier->endings,
                     .writers = 1,
                     .running = !campaign->ended};
    FOR_EACH_JOB (campaign) {
        const Channel *channel = job->worker.channel;
        endings_add(&totals.endings, job_endings(job));
        if (!worker_is_intact(&job->worker)) continue;
        totals.total_edges = MAX(totals.total_edges, modules_edge_count(job->worker.map));
        coverage_raise(&run->reached, &channel->coverage);
        run->replayed |= channel->searching;
        totals.input = MAX(totals.input, channel->input % INPUT_KINDS);
    }
    if (totals.input != INPUT_AUTO) run->input = totals.input;
    totals.input = run->input;
    totals.coverage = run->reached;
    if (!run->replayed) coverage_raise(&totals.coverage, &earlier->coverage);
    if (coverage_sum(&totals.coverage) > run->features) {
        run->features = coverage_sum(&totals.coverage);
        run->last_gain = clock_now();
        if (run->features > coverage_sum(&earlier->coverage)) run->gain_date = clock_date();
    }
    totals.last_gain = run->gain_date;
    return totals;
}

static bool save(FolderRun *run, Error *error) {
    run->last_save = clock_now();
    return campaign_folder_save(&run->folder, count_up(run), error) &&
           function_list_save(&run->functions, &run->folder.writer, error);
}

static void show(FolderRun *run) {
    const Campaign *campaign = &run->campaign;
    Snapshot snapshot = {.settings = &campaign->settings,
                         .totals = &run->folder.totals,
                         .timeline = &run->folder.timeline,
                         .registry = &run->folder.registry,
                         .warnings = &campaign->warnings,
                         .idle = clock_now() - run->last_gain,
                         .inputs = run->replayed ? 0 : campaign->feed.initial_count};
    FOR_EACH_JOB (campaign) snapshot.loaded = MAX(snapshot.loaded, job->worker.channel->replayed);
    progress_show(&run->progress, &snapshot);
}

static void stop_at_finding(FolderRun *run) {
    Campaign *campaign = &run->campaign;
    if (campaign->settings.stop_on_finding && run->folder.registry.new_count &&
        !campaign->stop_reason)
        campaign->stop_reason = "stopped at a finding";
}

static bool tend_findings(FolderRun *run, Error *error) {
    Registry *registry = &run->folder.registry;
    if (!intake_tend(registry, WAIT_FOR_VARIANTS_TOO, error)) return false;
    if (clock_now() - run->last_save_of_hits >= save_hits_seconds) {
        run->last_save_of_hits = clock_now();
        if (!registry_save_hits(registry, error)) return false;
    }
    registry_start_triage(registry);
    return true;
}

static bool tend(Campaign *campaign, Error *error) {
    FolderRun *run = (FolderRun *)campaign;
    const Settings *settings = &campaign->settings;
    if (!tend_findings(run, error)) return false;
    Totals own = count_up(run);
    campaign_folder_note(&run->folder, &own, false);
    if (clock_now() - run->last_save < save_seconds) return true;
    if (!save(run, error)) return false;
    if (!settings->quiet) show(run);
    stop_at_finding(run);
    if (settings->plateau && run->last_save - run->last_gain >= settings->plateau &&
        !campaign->stop_reason)
        campaign->stop_reason = "stopped on a plateau";
    return true;
}

static bool add_finding(FolderRun *run, const Job *job, Bytes input, Error *error) {
    Campaign *campaign = &run->campaign;
    const Failure *failure = &campaign->failure;
    Finding finding = {
        .failure = failure, .input = input, .record.hits = 1 + failure->earlier_hits};
    finding.record.seconds = run->folder.writer.earlier.seconds + failure->time - campaign->started;
    finding.record.executions =
        jobs_executions(campaign) - worker_executions(&job->worker) + failure->executions;
    const Worker *worker = failure->kind == FAILURE_GUEST ? NULL : &job->worker;
    if (!intake_add(&run->folder.registry, finding, worker, error)) return false;
    campaign->knows_timeout = run->folder.registry.has_timeout;
    stop_at_finding(run);
    return true;
}

static bool knows_failure(const FolderRun *run) {
    Identity identity = identify(&run->campaign.failure);
    return registry_knows(&run->folder.registry, &identity);
}

/* SIGKILL or SIGTERM may come from any process, so the input is blamed only if it fails again. */
static bool was_killed_from_outside(const FolderRun *run, Bytes input) {
    const Campaign *campaign = &run->campaign;
    if (!campaign->failure.killed || knows_failure(run)) return false;
    Error ignored;
    bool innocent = failure_passes_alone(campaign, input);
    Path path = writer_path(&run->folder.writer, "killed-input");
    if (innocent && file_write(path.text, run->folder.writer.staging.text, input, &ignored))
        notice("a worker was killed, and its input does not do that alone; see %s", path.text);
    return innocent;
}

/* An input that is replayed gets the full timeout. If the worker's inbox has no room now, the input
 * waits in a file, and the feed delivers it later. */
static bool run_with_full_timeout(Campaign *campaign, Job *job, Bytes input, Error *error) {
    if (ring_put(job->worker.inbox, MESSAGE_REPLAY, input)) return true;
    Path path = path_format("%s/slow-%zu", campaign->scratch, campaign->feed.list.count);
    feed_add(&campaign->feed, path.text, OUTSIDE_FINDER);
    return file_write_in_place(path.text, input, error);
}

static bool take_failure(Campaign *campaign, Job *job, Bytes input, bool cut_short, Error *error) {
    FolderRun *run = (FolderRun *)campaign;
    if (cut_short && campaign->failure.kind == FAILURE_TIMEOUT) {
        if (knows_failure(run)) return true;
        if (!campaign->failure.guest.fault_count)
            return run_with_full_timeout(campaign, job, input, error);
        /* The inbox carries no faults. */
        if (failure_passes_alone(campaign, input)) return true;
    }
    /* When memory grows a little with every input, the limit is passed in any place. */
    if (campaign->failure.kind == FAILURE_OOM && !campaign->failure.by_sanitizer &&
        !knows_failure(run))
        campaign->failure.is_gradual = failure_passes_alone(campaign, input);
    if (!was_killed_from_outside(run, input)) return add_finding(run, job, input, error);
    /* A seed or a stored input must not be lost with the run; a new worker gets them all again. */
    return !job->worker.channel->replaying ||
           (job_read_messages(campaign, job, error) && job_renew(campaign, job, error));
}

static bool waits_for_workers(const Campaign *campaign) {
    return clock_now() < campaign->ended + seconds_to_stop;
}

static bool has_time_for_triage(const FolderRun *run) {
    unsigned interruptions = children_interruptions();
    double seconds = interruptions ? seconds_to_triage_when_interrupted : seconds_to_triage;
    return interruptions < 2 && clock_now() - run->campaign.ended < seconds;
}

static bool await_triage(FolderRun *run, Error *error) {
    Registry *registry = &run->folder.registry;
    for (Meter meter = {0}; has_time_for_triage(run); children_wait(triage_poll_seconds)) {
        if (!intake_tend(registry, WAIT_FOR_RECHECKS, error)) return false;
        if (!registry_start_triage(registry)) break;
        meter_show(run->campaign.settings.quiet ? NULL : &meter, "checking and minimizing %s",
                   registry->in_triage->finding.record.identity.id);
    }
    return true;
}

/* Hits that are still held are saved even after an error. */
static bool close_findings(Registry *registry, Error *error) {
    bool saved =
        intake_tend(registry, WAIT_FOR_NOTHING, error) && registry_save_hits(registry, error);
    registry_reload_foreign(registry);
    return saved;
}

int command_run(const Settings *settings) {
    static const FrontEnd front_end = {take_failure, NULL, tend, waits_for_workers};
    static FolderRun run = {.folder.writer.lock = -1}; /* workers go on using parts of it */
    Error error;
    run.campaign.settings = *settings;
    run.campaign.front_end = &front_end;
    run.campaign.output = OUTPUT_DROPPED;
    bool ran = start(&run, &error) && campaign_supervise(&run.campaign, &error) &&
               intake_tend(&run.folder.registry, WAIT_FOR_RECHECKS, &error) && save(&run, &error) &&
               await_triage(&run, &error);
    ran &= close_findings(&run.folder.registry, ran ? &error : &(Error){{0}});
    if (ran && run.folder.registry.known.count)
        ran = save(&run, &error); /* triage changes the count */
    children_end_orphans();
    writer_close(&run.folder.writer);
    if (!settings->quiet) terminal_erase();
    if (!ran) return error_report(&error);
    if (!settings->quiet)
        summary_print(&run.folder.totals, &run.folder.registry, run.campaign.stop_reason);
    return run.folder.registry.count ? STATUS_FINDING : STATUS_OK;
}
