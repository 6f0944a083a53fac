/* The supervisor's loop. It keeps time, keeps the workers running and stores what they find, but
 * runs no input itself. A front end, such as `lpcfuzz run`, decides what happens to failures and
 * what the user sees. */
#pragma once

#include "fuzzer/campaign/storage/store.h"
#include "fuzzer/campaign/storage/totals.h"
#include "fuzzer/campaign/supervisor/feed.h"
#include "fuzzer/campaign/supervisor/suite_files.h"
#include "fuzzer/campaign/workers/watchdog.h"

/* One of the --jobs. It keeps its counts when its worker has to be made anew. */
typedef struct {
    Worker worker;
    FeedCursor cursor;
    uint64_t run_limit;
    uint64_t past_executions; /* of workers that were here before */
    Endings past_endings;
    unsigned renewals, false_starts;
    bool done;
} Job;

typedef struct Campaign Campaign;

typedef struct {
    /* Takes campaign->failure. `cut_short`: the run was given less than the whole timeout. */
    bool (*take_failure)(Campaign *campaign, Job *job, Bytes input, bool cut_short, Error *error);
    /* Optional: hears that a worker has run the seeds, and what they reached. */
    void (*take_seeded)(Campaign *campaign, const Coverage *coverage);
    /* Called at every tick. */
    bool (*tend)(Campaign *campaign, Error *error);
    /* Whether to go on waiting for workers that have been told to stop. */
    bool (*waits_for_workers)(const Campaign *campaign);
} FrontEnd;

/* A front end has this as the first member of its own state, and fills in the first group. */
struct Campaign {
    Settings settings;
    const FrontEnd *front_end;
    /* Optional: without it, the user gets a warning. */
    void (*take_noisy_site)(Campaign *campaign, const NoisySiteReport *report);
    Output output;
    const char *scratch;         /* see WorkerPlan */
    uint64_t earlier_executions; /* of a campaign that is resumed */
    bool knows_timeout;          /* a timeout has been found, so later slow runs may be cut short */
    const char *stop_reason;     /* setting it ends the campaign */

    Arena *arena;
    Store store;
    Feed feed;
    SuiteFiles suite;
    TokenList dictionary;
    Warnings warnings;
    bool keeps_seeds; /* see Channel */
    Job *jobs;
    Failure failure;       /* the latest */
    double started, ended; /* by clock_now */
};

#define FOR_EACH_JOB(campaign)                                                                     \
    for (Job *job = (campaign)->jobs; job < (campaign)->jobs + (campaign)->settings.jobs; job++)

/* Makes the arena and reads the dictionaries. The store and the feed are the caller's to start. */
bool campaign_open(Campaign *campaign, Error *error);

/* Call these in order. The first lists the seeds and writes nothing, so that a wrong path is
 * refused early. The second needs `scratch` and the store's folder to be set: it sets a test
 * suite aside, adds that folder's files, decides max_len and starts the feed. */
bool campaign_list_seeds(Campaign *campaign, Listing *inputs, Error *error);
bool campaign_start_feed(Campaign *campaign, Listing *inputs, Error *error);

/* Fuzzes until there is a reason to stop. No worker has a process afterwards. */
bool campaign_supervise(Campaign *campaign, Error *error);

/* Takes all that the workers have sent, and brings the corpus folder up to date. */
bool campaign_collect(Campaign *campaign, Error *error);

/* jobs.c */
bool jobs_start(Campaign *campaign, Error *error);
void jobs_end(Campaign *campaign);
bool job_read_messages(Campaign *campaign, Job *job, Error *error);

/* Makes the worker anew, without a process; it will be sent the whole feed again. */
bool job_renew(Campaign *campaign, Job *job, Error *error);

/* Runs the input of the latest failure in a fresh process, with its faults, all of its steps and
 * the full timeout. */
bool failure_passes_alone(const Campaign *campaign, Bytes input);

/* Checks the worker, gives any failure to the front end, and restarts the process if it has
 * ended. */
bool job_tend(Campaign *campaign, Job *job, Error *error);

/* Warns of each name in --faults that no worker has seen at a fault point. */
void jobs_check_fault_names(Campaign *campaign);

/* Of this job's workers, past and present. */
Endings job_endings(const Job *job);

/* The executions of all workers, including those of earlier runs of the campaign. */
uint64_t jobs_executions(const Campaign *campaign);
