/* The supervisor of `lpcfuzz run`: it owns the disk, the clock and the screen, and runs no input.
 */
#pragma once

#include "fuzzer/campaign/feed.h"
#include "fuzzer/campaign/store.h"
#include "fuzzer/campaign/writer.h"
#include "fuzzer/findings/registry.h"
#include "fuzzer/report/progress.h"

/* A worker's place in the campaign. It lasts when the worker has to be made anew. */
typedef struct {
    Worker worker;
    FeedCursor cursor;
    uint64_t run_limit;
    uint64_t past_executions, past_rejected; /* of workers that were here before */
    unsigned renewals, false_starts;
    bool done;
} Job;

typedef struct {
    Settings settings;
    Arena *arena;
    Writer writer;
    Store store;
    Feed feed;
    Registry registry;
    TokenList dictionary;
    Table warnings; /* that were given */
    Job *jobs;
    Failure failure; /* the latest */

    double started, ended; /* by clock_now */
    double last_save, last_gain;
    uint64_t features; /* at the last gain */
    Coverage reached;  /* the most of any worker since this start, dead ones too */
    bool replayed;     /* a worker has run all the stored corpus */
    Totals totals;     /* as last saved, of all writers */
    Progress progress;
} Campaign;

/* Returns the exit status. */
int campaign_run(const Settings *settings);

/* jobs.c */
bool jobs_start(Campaign *campaign, Error *error);
void jobs_end(Campaign *campaign);
bool job_read_messages(Campaign *campaign, Job *job, Error *error);

/* Notes a failure if there is one, and keeps the job's process alive. */
bool job_tend(Campaign *campaign, Job *job, Error *error);

/* This writer's, with its earlier runs. */
uint64_t jobs_executions(const Campaign *campaign);
