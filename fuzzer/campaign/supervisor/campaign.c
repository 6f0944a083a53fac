#include "fuzzer/campaign/supervisor/campaign.h"

#include "fuzzer/base/clock.h"
#include "fuzzer/campaign/failure/symbolizer.h"
#include "fuzzer/campaign/storage/dictionary.h"
#include "fuzzer/campaign/workers/children.h"
#include "fuzzer/campaign/workers/start_limits.h"
#include "fuzzer/engine/policy/tuning.h"

static const double tick_seconds = 0.01, busy_tick_seconds = 0.0005;

static void share_find(void *campaign, const char *path, int finder) {
    feed_add(&((Campaign *)campaign)->feed, path, finder);
}

bool campaign_open(Campaign *campaign, Error *error) {
    campaign->arena = arena_create(error);
    if (!campaign->arena) return false;
    symbolizer_hold_modules();
    campaign->store =
        (Store){.arena = campaign->arena, .on_write = share_find, .context = campaign};
    Words dictionaries = campaign->settings.dictionaries;
    for (size_t i = 0; i < dictionaries.count; i++)
        if (!dictionary_load(&campaign->dictionary, campaign->arena, dictionaries.items[i], error))
            return false;
    return true;
}

bool campaign_list_seeds(Campaign *campaign, Listing *inputs, Error *error) {
    Words seeds = campaign->settings.seeds;
    for (size_t i = 0; i < seeds.count; i++)
        if (!listing_add(inputs, campaign->arena, seeds.items[i], error)) return false;
    return true;
}

bool campaign_start_feed(Campaign *campaign, Listing *inputs, Error *error) {
    Settings *settings = &campaign->settings;
    suite_files_take(&campaign->suite, inputs, campaign->arena, settings, campaign->scratch);
    if (!store_open(&campaign->store, inputs, error)) return false;
    size_t longest = MAX(inputs->largest, campaign->suite.largest);
    if (!settings->max_len) {
        settings->mutant_len = MAX(DEFAULT_MAX_LEN, longest);
        settings->max_len = MAX(DEFAULT_NESTED_LEN, longest);
    }
    if (longest > settings->max_len)
        notice("some inputs are longer than --max-len; only their first %lu bytes are used",
               settings->max_len);
    listing_sort_by_size(inputs);
    feed_start(&campaign->feed, campaign->arena, inputs, settings->max_len);
    return true;
}

bool campaign_collect(Campaign *campaign, Error *error) {
    FOR_EACH_JOB (campaign)
        if (!job_read_messages(campaign, job, error)) return false;
    return store_flush(&campaign->store, error);
}

static bool all_done(const Campaign *campaign) {
    FOR_EACH_JOB (campaign)
        if (!job->done) return false;
    return true;
}

static const char *reason_to_stop(const Campaign *campaign) {
    double seconds = campaign->settings.seconds;
    if (children_interruptions()) return "interrupted";
    if (campaign->stop_reason) return campaign->stop_reason;
    if (all_done(campaign)) return "done with its runs";
    return seconds && clock_now() - campaign->started >= seconds ? "out of time" : NULL;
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
    children_reap_orphans();
    if (!reason_to_stop(campaign) || (campaign->ended && !all_done(campaign)))
        children_wait(busy || campaign->ended ? busy_tick_seconds : tick_seconds);
    return true;
}

static bool fuzz(Campaign *campaign, Error *error) {
    campaign->started = clock_now();
    if (!jobs_start(campaign, error)) return false;
    while (!reason_to_stop(campaign))
        if (!tend_jobs(campaign, error) || !campaign->front_end->tend(campaign, error))
            return false;
    campaign->stop_reason = reason_to_stop(campaign);
    return true;
}

static bool wind_down(Campaign *campaign, Error *error) {
    campaign->ended = clock_now();
    FOR_EACH_JOB (campaign) job->worker.channel->stop = true;
    while (!all_done(campaign) && campaign->front_end->waits_for_workers(campaign))
        if (!tend_jobs(campaign, error)) return false;
    return true;
}

/* A campaign in which no input has passed or failed has tested nothing, and must not look clean. */
static bool require_a_finished_run(const Campaign *campaign, Error *error) {
    uint64_t unfinished = 0;
    FOR_EACH_JOB (campaign) {
        const Worker *worker = &job->worker;
        unfinished += worker->pid && worker->recorder->phase == PHASE_RUNNING;
    }
    if (jobs_executions(campaign) - campaign->earlier_executions > unfinished) return true;
    if (!unfinished) worker_print_output(&campaign->jobs->worker, stderr);
    return fail(error, "the campaign tested nothing: when it ended (%s), %s was still in %s",
                campaign->stop_reason, campaign->settings.target,
                unfinished ? "its first input" : START_UP_IN_WORDS);
}

bool campaign_supervise(Campaign *campaign, Error *error) {
    bool ran = fuzz(campaign, error) && wind_down(campaign, error) &&
               require_a_finished_run(campaign, error);
    jobs_end(campaign);
    if (ran) jobs_check_fault_names(campaign);
    return ran;
}
