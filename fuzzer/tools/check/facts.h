/* What a check has seen of a target, before anything is made of it. */
#pragma once

#include "fuzzer/campaign/failure/failure.h"
#include "fuzzer/campaign/storage/totals.h"
#include "fuzzer/tools/check/measurement.h"

/* Why an input gave different reports. */
typedef enum { VARIES_BY_RUN, VARIES_BY_PROCESS, VARIES_BY_HISTORY, VARIATIONS } Variation;

typedef struct {
    uint64_t id;
    const char *name; /* FILE:LINE: MACRO */
    const char *file, *macro;
    unsigned line;
    bool is_step;
    bool throttled; /* by the campaign */

    size_t entries; /* that reach it */
    size_t unstable, variations[VARIATIONS];
    size_t unstable_units, unstable_pcs; /* entries that took the same steps under other names */

    size_t values; /* distinct ones, or heights and (unit, pc) pairs */
    size_t probes; /* accepted ones that reach it */
    size_t probes_with_new_unit, probes_with_new_value;
} SiteFacts;

typedef struct {
    const char *name;
    size_t edges; /* that are unstable */
} HostFunction;

typedef struct {
    size_t entries, same, same_but_for_counts, failed;
    size_t unstable_edges; /* entries whose host edges differ */
    size_t unsettled;      /* entries that differ even when just run before */
    size_t variations[VARIATIONS];
    size_t spent_budget;
} ReplayFacts;

typedef struct {
    Arena *arena;
    const Settings *settings;
    Totals campaign;
    size_t failures[FAILURE_KINDS]; /* runs of the short campaign */
    Table throttled_sites;          /* by id */

    uint64_t total_edges;
    bool randomized; /* the processes had the target at different addresses */
    ReplayFacts replay;
    size_t probes, probes_spent_budget;
    ARRAY(SiteFacts) sites;
    Table site_positions;          /* by id */
    ARRAY(HostFunction) functions; /* the least stable first */
} Facts;

#define FOR_EACH_SITE(facts)                                                                       \
    for (SiteFacts *site = (facts)->sites.items;                                                   \
         site < (facts)->sites.items + (facts)->sites.count; site++)

static inline double share_of(uint64_t part, uint64_t whole) {
    return whole ? (double)part / (double)whole : 0;
}

static inline double facts_acceptance(const Facts *facts) {
    return share_of(facts->campaign.executions - facts->campaign.rejected,
                    facts->campaign.executions);
}

static inline double facts_speed(const Facts *facts) {
    const Totals *campaign = &facts->campaign;
    return campaign->seconds > 0 ? (double)campaign->executions / campaign->seconds : 0;
}

/* short_campaign.c: fuzzes in the scratch folder, and leaves a corpus/ there. */
bool facts_from_short_campaign(Facts *facts, const char *scratch, Error *error);

/* sites.c: the sites that the target's file holds and those that fired, in order of source. */
bool facts_list_sites(Facts *facts, const Survey surveys[SURVEYS], Error *error);

/* tally.c: compares the surveys. The sites must be listed. */
void facts_tally(Facts *facts, const Survey surveys[SURVEYS]);

/* host_functions.c */
void facts_name_unstable_functions(Facts *facts, const Survey surveys[SURVEYS]);
