/* What a check has seen of a target. diagnose.c judges it, and print_*.c show it.
 * A site is one annotation in the target's source, and a probe is an entry with one byte changed or
 * added. An entry is unstable if its runs do not all report the same. */
#pragma once

#include "fuzzer/campaign/failure/failure.h"
#include "fuzzer/campaign/storage/totals.h"
#include "fuzzer/tools/check/measure.h"
#include "fuzzer/tools/check/time_profile.h"

/* Why an entry is unstable. */
typedef enum { VARIES_BY_RUN, VARIES_BY_PROCESS, VARIES_BY_HISTORY, VARIATIONS } Variation;

typedef struct {
    uint64_t id;
    const char *name; /* FILE:LINE: MACRO */
    const char *file, *macro;
    unsigned line;
    bool is_step;   /* it fired, and is an LPC_STEP */
    bool throttled; /* the short campaign found it noisy */

    size_t entries; /* the entries that reach it */
    size_t unstable, variations[VARIATIONS];
    size_t unstable_units, unstable_pcs; /* entries that took the same steps under other ids */

    size_t values; /* distinct values; for a step, distinct heights and (unit, pc) pairs */
    size_t probes; /* the accepted probes that reach it */
    size_t probes_with_new_unit, probes_with_new_value;
} SiteFacts;

typedef struct {
    const char *name;
    size_t edges; /* how many of its edges are unstable */
} HostFunction;

/* Each is a number of entries. */
typedef struct {
    size_t entries, same, same_but_for_counts, failed, spent_budget;
    size_t unstable_edges; /* their host edges differ */
    size_t unsettled;      /* even their second runs in a row differ */
    size_t variations[VARIATIONS];
} ReplayFacts;

typedef struct {
    Arena *arena;
    Settings settings;
    Totals campaign;
    size_t failures[FAILURE_KINDS]; /* failed runs of the short campaign */
    Table throttled_sites;          /* by id */
    uint64_t last_new_pc; /* about how many executions the campaign took to reach its guest pcs */
    Measurement measurements[MEASUREMENTS];

    uint64_t total_edges;
    bool instrumented;      /* the target has edges, or an annotation fired */
    bool randomized;        /* the processes had the target at different addresses */
    size_t assertion_texts; /* strings in the target's file that speak of a failed assertion */
    Survey survey;
    ReplayFacts replay;
    size_t probes, probes_spent_budget;
    ARRAY(SiteFacts) sites;
    ARRAY(HostFunction) functions; /* the least stable first */
    TimeProfile time;
} Facts;

#define FOR_EACH_SITE(facts)                                                                       \
    for (SiteFacts *site = (facts)->sites.items;                                                   \
         site < (facts)->sites.items + (facts)->sites.count; site++)

static inline bool site_has_fired(const SiteFacts *site) {
    return site->entries || site->probes;
}

static inline double share_of(uint64_t part, uint64_t whole) {
    return whole ? (double)part / (double)whole : 0;
}

static inline double facts_speed(const Facts *facts) {
    const Totals *campaign = &facts->campaign;
    return campaign->seconds > 0 ? (double)campaign->executions / campaign->seconds : 0;
}

/* In a very short campaign the target's start takes most of the time, and so may one hang. */
static inline bool facts_show_slowness(const Facts *facts) {
    enum { LOW_SPEED = 500 };
    return facts->campaign.seconds >= 1 && facts_speed(facts) < LOW_SPEED;
}

/* An interpreter with an assertion handler of its own has a message for each assertion. A few such
 * strings mean nothing: the engine has some, and so has a guest language with an assert. */
static inline bool facts_show_assertions(const Facts *facts) {
    enum { FEWEST_TEXTS = 16 };
    return facts->survey.imports_assert || facts->assertion_texts >= FEWEST_TEXTS;
}

/* Whether the second half of the campaign reached no new guest pc. */
static inline bool facts_show_stall(const Facts *facts) {
    enum { FEWEST_EXECUTIONS = 1000 };
    uint64_t executions = facts->campaign.executions;
    return facts->campaign.coverage.guest_pcs && executions >= FEWEST_EXECUTIONS &&
           facts->last_new_pc <= executions / 2;
}

/* short_campaign.c: fuzzes in the scratch folder, and leaves a corpus/ there. */
bool facts_from_short_campaign(Facts *facts, const char *scratch, Error *error);

/* These fill in the rest from the measurements, and must be called in this order. */
bool facts_list_sites(Facts *facts, Error *error); /* sites.c */
void facts_compare_runs(Facts *facts);             /* compare.c */
void facts_name_unstable_functions(Facts *facts);  /* host_functions.c */
