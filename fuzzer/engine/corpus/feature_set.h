/* The features that a worker has seen, and which entry holds each record.
 *
 * Observers offer it what a run reported. It takes what is new, unless the source is throttled, and
 * collects that as the run's Novelty. A feature is named by a hash, and is of one of two sorts: a
 * plain one is seen or not, and a record has a level that a later input can beat. */
#pragma once

#include "fuzzer/base/key_set.h"
#include "fuzzer/base/table.h"
#include "fuzzer/engine/corpus/feature_memory.h"
#include "fuzzer/engine/corpus/own_features.h"
#include "fuzzer/engine/corpus/throttle.h"
#include "fuzzer/engine/policy/policy.h"

/* Where a feature belongs, which annotation answers for it, and where it shows in the map. */
typedef struct {
    QueueId queue;
    uint16_t site;
    Location location;
} Offer;

/* An offer for a mark, however often it fired. */
static inline Offer mark_offer(QueueId queue, const MarkHit *hit) {
    return (Offer){queue, hit->mark->site, {hit->slot_key, UINT32_MAX, IN_SLOT}};
}

/* An offer for a mark that must fire about as often as it did. */
static inline Offer counted_mark_offer(QueueId queue, const MarkHit *hit) {
    return (Offer){queue, hit->mark->site, {hit->slot_key, hit->bucket, IN_SLOT}};
}

/* The new features of one run. */
typedef struct {
    QueueSet queues; /* those that have an element in `own` */
    OwnFeatures *own[QUEUE_COUNT];
} Novelty;

typedef struct {
    QueueId queue;
    uint16_t site;
} Source;

typedef struct {
    Arena *arena;
    const Settings *settings;
    const Policy *policy;
    Site *sites;
    Coverage coverage;

    /* Of the run that is being judged. */
    uint64_t now;   /* its number */
    bool replaying; /* its input was kept before, so no throttle applies */
    /* The guest failed, or a fault was injected. The input is not stored, so the features stay new
     * for one that is. */
    bool provisional;
    size_t input_size;
    Novelty novelty;
    ARRAY(Location) locations[QUEUE_COUNT];

    /* For the caller to empty. */
    ARRAY(OwnFeatures *) beaten; /* every one of their records has been beaten */
    ARRAY(Source) to_report;     /* noise that the user should hear of */

    KeySet seen;
    Table records;
    size_t kept_locations; /* of all entries */
    /* A bit for each Comparison.site at which a background thread compares. */
    uint8_t background_comparisons[(UINT16_MAX + 1) / 8];
    FeatureMemory memory;
    ARRAY(Source) noisy; /* those whose Site.noisy is set */
    uint64_t next_wake;  /* of any throttle; 0 if none sleeps */
    Throttle queue_throttles[QUEUE_COUNT];
    Throttle site_throttles[QUEUE_COUNT][NO_SITE + 1];
} FeatureSet;

FeatureSet *features_create(Arena *arena, const Settings *settings, const Policy *policy,
                            Site *sites);

static inline bool features_want(const FeatureSet *features, QueueId queue) {
    return features->settings->domains & DOMAIN_BIT(queue_rules[queue].domain);
}

static inline bool features_is_background(const FeatureSet *features,
                                          const Comparison *comparison) {
    return features->background_comparisons[comparison->site / 8] >> comparison->site % 8 & 1;
}

/* Offers a plain feature. */
void features_offer(FeatureSet *features, Offer offer, uint64_t feature);

/* Offers a level for a record, and returns the record as it then stands. */
uint64_t features_offer_record(FeatureSet *features, Offer offer, uint64_t feature, uint64_t level);

/* For an observer that remembers for itself what is new. False if the feature is refused. */
bool features_take_new(FeatureSet *features, Offer offer);

bool features_have(const FeatureSet *features, QueueId queue, uint64_t feature);
bool features_have_record(const FeatureSet *features, QueueId queue, uint64_t feature);

/* Completes the novelty of the run, when all observers have made their offers. */
void features_end_run(FeatureSet *features);

/* Whether a throttle has woken since the last call. What it refused must then be offered again. */
bool features_check_wakes(FeatureSet *features);

/* Clears Site.noisy for the sites that have calmed down. */
void features_review_noisy_sites(FeatureSet *features);
