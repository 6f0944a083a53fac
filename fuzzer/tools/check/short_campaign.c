/* The short campaign that gives a check its entries and figures. Failures are only counted. */
#include "fuzzer/base/clock.h"
#include "fuzzer/campaign/supervisor/campaign.h"
#include "fuzzer/campaign/workers/children.h"
#include "fuzzer/tools/check/facts.h"

static const double default_seconds = 3, seconds_to_stop = 0.2;

typedef struct {
    Campaign campaign;
    Facts *facts;
    uint64_t guest_pcs, executions; /* at the last tick */
} ShortCampaign;

static bool take_failure(Campaign *campaign, Job *job, Bytes input, bool cut_short, Error *error) {
    (void)job, (void)input, (void)cut_short, (void)error;
    ((ShortCampaign *)campaign)->facts->failures[campaign->failure.kind]++;
    campaign->knows_timeout |= campaign->failure.kind == FAILURE_TIMEOUT;
    return true;
}

static void take_noisy_site(Campaign *campaign, const NoisySiteReport *report) {
    Facts *facts = ((ShortCampaign *)campaign)->facts;
    table_put(&facts->throttled_sites, facts->arena, report->site.id);
}

static bool tend(Campaign *campaign, Error *error) {
    (void)error;
    ShortCampaign *run = (ShortCampaign *)campaign;
    const Worker *worker = &campaign->jobs->worker;
    if (worker_is_intact(worker) && worker->channel->coverage.guest_pcs > run->guest_pcs) {
        run->guest_pcs = worker->channel->coverage.guest_pcs;
        run->facts->last_new_pc = run->executions;
    }
    run->executions = jobs_executions(campaign);
    /* The user chose no time, so a slow start-up must not use it up. */
    if (campaign->settings.seconds != run->facts->settings.seconds && run->executions <= 1)
        campaign->started = clock_now();
    return true;
}

static bool waits_for_workers(const Campaign *campaign) {
    return clock_now() < campaign->ended + seconds_to_stop;
}

static bool gather_inputs(Campaign *campaign, Error *error) {
    Listing inputs = {0};
    campaign->store.folder = path_format("%s/corpus", campaign->scratch);
    campaign->store.staging = path_format("%s/staging", campaign->scratch);
    return campaign_list_seeds(campaign, &inputs, error) &&
           campaign_start_feed(campaign, &inputs, error);
}

static Totals count_up(const Campaign *campaign) {
    const Job *job = campaign->jobs;
    Totals totals = {.seconds = campaign->ended - campaign->started,
                     .executions = jobs_executions(campaign),
                     .endings = job_endings(job)};
    if (!worker_is_intact(&job->worker)) return totals;
    totals.input = job->worker.channel->input;
    totals.coverage = job->worker.channel->coverage;
    return totals;
}

bool facts_from_short_campaign(Facts *facts, const char *scratch, Error *error) {
    static const FrontEnd front_end = {
        .take_failure = take_failure, .tend = tend, .waits_for_workers = waits_for_workers};
    static ShortCampaign run; /* workers go on using parts of it */
    Campaign *campaign = &run.campaign;
    run.facts = facts;
    campaign->settings = facts->settings;
    campaign->front_end = &front_end;
    campaign->take_noisy_site = take_noisy_site;
    campaign->output = OUTPUT_DROPPED;
    campaign->scratch = scratch;
    if (!campaign->settings.seconds && campaign->settings.runs == NO_RUN_LIMIT)
        campaign->settings.seconds = default_seconds;

    if (!campaign_open(campaign, error) || !gather_inputs(campaign, error)) return false;
    /* A target that is not instrumented is no error here: it gets a diagnosis later. */
    if (!campaign_supervise(campaign, error)) return worker_lacks_edges(&campaign->jobs->worker);
    if (children_interruptions()) return fail(error, "interrupted");
    facts->campaign = count_up(campaign);
    return campaign_collect(campaign, error);
}
