#include "fuzzer/campaign/campaign.h"

#include "fuzzer/base/clock.h"
#include "fuzzer/base/limits.h"
#include "fuzzer/mutate/dictionary.h"
#include "fuzzer/report/summary.h"
#include "fuzzer/supervise/family.h"
#include "instrument/modules.h"

enum { DEFAULT_MAX_LEN = 4096 };

static const double tick_seconds = 0.01, busy_tick_seconds = 0.0005, save_seconds = 0.5;
static const double seconds_to_stop = 0.5; /* for workers to finish their runs */
static const double seconds_to_triage = 15, seconds_to_triage_when_interrupted = 1;

#define FOR_EACH_JOB(campaign)                                                                     \
    for (Job *job = (campaign)->jobs; job < (campaign)->jobs + (campaign)->settings.jobs; job++)

static void share_find(void *campaign, const char *path, int finder) {
    feed_add(&((Campaign *)campaign)->feed, path, finder);
}

static bool gather_inputs(Campaign *campaign, Error *error) {
    Settings *settings = &campaign->settings;
    Listing inputs = {0};
    for (size_t i = 0; i < settings->dictionaries.count; i++)
        if (!dictionary_load(&campaign->dictionary, campaign->arena,
                             settings->dictionaries.items[i], error))
            return false;
    for (size_t i = 0; i < settings->seeds.count; i++)
        if (!listing_add(&inputs, campaign->arena, settings->seeds.items[i], error)) return false;

    if (!writer_open(&campaign->writer, settings->out, error)) return false;
    campaign->store = (Store){.arena = campaign->arena,
                              .folder = path_format("%s/corpus", campaign->writer.root.text),
                              .staging = campaign->writer.staging,
                              .on_write = share_find,
                              .context = campaign};
    if (!store_open(&campaign->store, &inputs, error)) return false;

    if (!settings->max_len) settings->max_len = MAX(DEFAULT_MAX_LEN, inputs.largest);
    if (inputs.largest > settings->max_len)
        notice("some inputs are longer than --max-len; only their first %lu bytes are used",
               settings->max_len);
    listing_sort_by_size(&inputs);
    feed_start(&campaign->feed, campaign->arena, &inputs, settings->max_len);
    return true;
}

static bool open_campaign(Campaign *campaign, Error *error) {
    campaign->arena = arena_create();
    if (!campaign->arena) return fail(error, "cannot reserve memory: %m. Is there a ulimit -v?");
    if (!gather_inputs(campaign, error)) return false;
    const Writer *writer = &campaign->writer;
    FindingFolder folder = {&campaign->settings, path_format("%s/findings", writer->root.text),
                            writer->staging};
    campaign->registry = (Registry){
        .arena = campaign->arena,
        .plan = {folder, writer->scratch.text, campaign->store.folder.text},
    };
    return folder_make(folder.root.text, error) && registry_load(&campaign->registry, true, error);
}

/* Until the stored corpus has been replayed, the earlier figures are the truer ones. */
static Totals count_up(Campaign *campaign) {
    const Totals *earlier = &campaign->writer.earlier;
    double now = campaign->ended ? campaign->ended : clock_now();
    Totals totals = {.seconds = earlier->seconds + now - campaign->started,
                     .executions = jobs_executions(campaign),
                     .rejected = earlier->rejected};
    FOR_EACH_JOB (campaign) {
        const Channel *channel = job->worker.channel;
        totals.rejected += job->past_rejected;
        if (!worker_is_intact(&job->worker)) continue;
        totals.rejected += channel->rejected;
        totals.total_edges = MAX(totals.total_edges, modules_edge_count(job->worker.map));
        coverage_raise(&campaign->reached, &channel->coverage);
        campaign->replayed |= channel->searching;
    }
    totals.coverage = campaign->reached;
    if (!campaign->replayed) coverage_raise(&totals.coverage, &earlier->coverage);
    return totals;
}

/* Counts first and writes the corpus second, so that no figure is ever ahead of the disk. */
static bool save(Campaign *campaign, Error *error) {
    Totals own = count_up(campaign);
    FOR_EACH_JOB (campaign)
        if (!job_read_messages(campaign, job, error)) return false;
    if (!store_flush(&campaign->store, error)) return false;
    own.corpus_size = campaign->store.count;
    own.findings = campaign->registry.count;
    if (!writer_save(&campaign->writer, &own, &campaign->totals, error)) return false;

    campaign->last_save = clock_now();
    if (coverage_sum(&own.coverage) > campaign->features) {
        campaign->features = coverage_sum(&own.coverage);
        campaign->last_gain = campaign->last_save;
    }
    return true;
}

static bool all_done(const Campaign *campaign) {
    FOR_EACH_JOB (campaign)
        if (!job->done) return false;
    return true;
}

static const char *reason_to_stop(const Campaign *campaign) {
    const Settings *settings = &campaign->settings;
    if (family_interruptions()) return "interrupted";
    if (settings->stop_on_finding && campaign->registry.new_count) return "stopped at a finding";
    if (all_done(campaign)) return "done with its runs";
    if (settings->seconds && clock_now() - campaign->started >= settings->seconds)
        return "out of time";
    if (settings->plateau && campaign->last_save - campaign->last_gain >= settings->plateau)
        return "stopped on a plateau";
    return NULL;
}

static bool tend_jobs(Campaign *campaign, Error *error) {
    bool busy = false;
    FOR_EACH_JOB (campaign) {
        if (!job_read_messages(campaign, job, error) || !job_tend(campaign, job, error))
            return false;
        if (campaign->settings.jobs > 1 && !store_flush(&campaign->store, error)) return false;
        busy |= !job->done && feed_deliver(&campaign->feed, &job->cursor, &job->worker,
                                           (int)(job - campaign->jobs));
    }
    family_reap_orphans();
    if (!reason_to_stop(campaign) || (campaign->ended && !all_done(campaign)))
        family_wait(busy || campaign->ended ? busy_tick_seconds : tick_seconds);
    return true;
}

static bool supervise(Campaign *campaign, Error *error) {
    campaign->started = campaign->last_save = campaign->last_gain = clock_now();
    if (!jobs_start(campaign, error)) return false;
    while (!reason_to_stop(campaign)) {
        registry_tend(&campaign->registry);
        if (!tend_jobs(campaign, error)) return false;
        if (clock_now() - campaign->last_save < save_seconds) continue;
        if (!save(campaign, error)) return false;
        if (!campaign->settings.quiet) progress_show(&campaign->progress, &campaign->totals);
    }
    return true;
}

static bool wind_down(Campaign *campaign, Error *error) {
    campaign->ended = clock_now();
    FOR_EACH_JOB (campaign) job->worker.channel->stop = true;
    while (!all_done(campaign) && clock_now() < campaign->ended + seconds_to_stop)
        if (!tend_jobs(campaign, error)) return false;
    jobs_end(campaign);
    if (!save(campaign, error)) return false;

    while (registry_tend(&campaign->registry) && family_interruptions() < 2 &&
           clock_now() - campaign->ended <
               (family_interruptions() ? seconds_to_triage_when_interrupted : seconds_to_triage))
        family_wait(tick_seconds);
    return true;
}

int campaign_run(const Settings *settings) {
    static Campaign campaign = {.writer.lock = -1}; /* workers go on using parts of it */
    Error error;
    campaign.settings = *settings;
    bool ran = open_campaign(&campaign, &error) && supervise(&campaign, &error);
    const char *reason = ran ? reason_to_stop(&campaign) : NULL;
    ran = ran && wind_down(&campaign, &error);

    jobs_end(&campaign);
    registry_close(&campaign.registry);
    family_end_orphans();
    writer_close(&campaign.writer);
    progress_end(&campaign.progress);
    if (!ran) return error_report(&error);
    if (!settings->quiet) summary_print(&campaign.totals, &campaign.registry, reason);
    return campaign.registry.count ? STATUS_FINDING : STATUS_OK;
}
