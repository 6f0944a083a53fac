/* The features that a worker has seen, and who holds each record.
 *
 * The judges offer it what a run reported. It takes what is new, unless the source is throttled,
 * and closes the run with one claim for each lane that gained something. */
#pragma once

#include "fuzzer/base/table.h"
#include "fuzzer/engine/corpus/own_features.h"
#include "fuzzer/engine/corpus/throttle.h"
#include "fuzzer/engine/policy/settings.h"

/* For features that come from no macro. */
enum { NO_SITE = MAP_SITES };

/* A copy of a comparison's record, which spares a look into the large table. */
enum { RECENT_MISSES = 4096 };
typedef struct {
    uint32_t key, closeness;
} RecentMiss;

typedef struct {
    QueueId lane;
    uint16_t site;
    Witness witness;
} Offer;

typedef struct {
    QueueId lane;
    uint16_t site;
} NoisySite;

typedef struct {
    uint32_t lanes; /* a bit for each claim */
    Claim *claims[QUEUE_COUNT];
} Novelty;

typedef struct {
    Arena *arena;
    DomainSet domains;
    bool throttling, replaying;
    /* The guest failed in this run. Its input may lead further, but it is not stored, so what it
     * reaches is entered apart and stays new for an input that passes. */
    bool tentative;
    uint64_t now;       /* runs judged */
    uint64_t next_wake; /* of any throttle */
    Coverage coverage;

    /* The places from which guests have taken a short step forward, and the same for each opcode.
     */
    uint64_t advances, advancing_opcodes;
    bool input_is_program;
    bool host_is_heavy; /* then only the guest's comparisons are features */

    Novelty novelty; /* of the run being judged */
    ARRAY(Witness) witnesses[QUEUE_COUNT];
    ARRAY(Claim *) lapsed;  /* claims that hold nothing any more, for the corpus to take */
    ARRAY(NoisySite) noisy; /* for the search to tell the user */

    ARRAY(NoisySite) muffled; /* whose Site.noisy is set */

    Table features;
    RecentMiss recent_misses[RECENT_MISSES];
    Throttle lane_throttles[QUEUE_COUNT];
    Throttle site_throttles[QUEUE_COUNT][NO_SITE + 1];
} Ledger;

static inline bool ledger_wants(const Ledger *ledger, QueueId lane) {
    return ledger->domains & DOMAIN_BIT(queue_rules[lane].domain);
}

/* Those in which a find is a step forward. A heavy host's edges vary with its housekeeping. */
static inline uint32_t ledger_leading_lanes(const Ledger *ledger) {
    return ledger->host_is_heavy ? GUEST_LANES : STRONG_LANES;
}

/* Takes a feature that the caller knows to be new. False if its source is throttled. */
bool ledger_take(Ledger *ledger, Offer offer);

/* A feature that is either seen or not. */
void ledger_offer(Ledger *ledger, Offer offer, uint64_t feature);

/* A feature that a higher level takes from its holder. Returns the record as it now stands. */
uint64_t ledger_offer_record(Ledger *ledger, Offer offer, uint64_t feature, uint64_t level);

bool ledger_knows(const Ledger *ledger, QueueId lane, uint64_t feature);

/* True the first time. For counting what is reached without keeping any input for it. */
bool ledger_note(Ledger *ledger, uint64_t feature);

static inline bool ledger_noted(const Ledger *ledger, uint64_t feature) {
    return ledger_knows(ledger, QUEUE_COUNT, feature);
}

/* Whether some throttle has woken since the last call. */
bool ledger_check_wakes(Ledger *ledger);

/* Lets comparisons be keyed again by the sites that have calmed down. */
void ledger_review_muffled(Ledger *ledger);

/* Completes the claims of ledger->novelty. */
void ledger_close_run(Ledger *ledger);
