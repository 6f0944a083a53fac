#include "fuzzer/engine/corpus/feature_set.h"

#include "fuzzer/engine/policy/tuning.h"
#include "instrument/mix.h"

/* A location takes three times the memory of its feature, and serves only to replace an entry by a
 * shorter or faster one. That seldom succeeds for an entry with very many features. */
enum {
    MOST_LOCATIONS = 1 << 14,      /* of one entry in one queue */
    MOST_KEPT_LOCATIONS = 1 << 19, /* of all entries; then only those with few have theirs kept */
    FEW_LOCATIONS = 8,
};

FeatureSet *features_create(Arena *arena, const Settings *settings, const Policy *policy,
                            Site *sites) {
    FeatureSet *features = ARENA_NEW(arena, FeatureSet, 1);
    features->arena = arena;
    features->settings = settings;
    features->policy = policy;
    features->sites = sites;
    return features;
}

static bool has_trait(QueueId queue, QueueTraits trait) {
    return queue_rules[queue].traits & trait;
}

static Throttle *site_throttle(FeatureSet *features, Offer offer) {
    return &features->site_throttles[offer.queue][MIN(offer.site, NO_SITE)];
}

static void note_wake(FeatureSet *features, const Throttle *throttle) {
    if (throttle_is_asleep(throttle, features->now) &&
        (!features->next_wake || throttle->wakes_at < features->next_wake))
        features->next_wake = throttle->wakes_at;
}

/* Weak queues are throttled in any healthy campaign. The user hears only of what looks wrong. */
static bool deserves_report(QueueId queue, const Throttle *throttle, Pace pace) {
    return !throttle->reported && !has_trait(queue, QUIET) &&
           (pace == PACE_FLOOD || (throttle->sleeps > 2 && has_trait(queue, STRONG)));
}

/* One run that enters a large guest is no flood, so it takes four such runs to fill a batch. */
static bool has_counted_enough(const Throttle *throttle, QueueId queue, uint64_t now) {
    Domain domain = queue_rules[queue].domain;
    return (domain == DOMAIN_PC || domain == DOMAIN_HEIGHT) && throttle->last_find == now &&
           throttle->run_finds >= THROTTLE_BATCH / 4;
}

static void count_find(FeatureSet *features, Throttle *throttle, Offer offer, uint32_t quota) {
    if (has_counted_enough(throttle, offer.queue, features->now)) return;
    Throttle before = *throttle;
    Pace pace = throttle_count(throttle, quota, queue_rules[offer.queue].spacing, features->now);
    if (pace == PACE_FAIR) return;
    /* A replayed input neither begins a sleep nor ends one. Else workers would wake each other. */
    if (features->replaying) {
        throttle->wakes_at = before.wakes_at;
        throttle->sleeps = before.sleeps;
        return;
    }
    note_wake(features, throttle);
    if (!deserves_report(offer.queue, throttle, pace)) return;
    throttle->reported = true;
    ARRAY_PUSH(features->arena, &features->to_report, ((Source){offer.queue, offer.site}));
}

/* Comparisons are keyed by the last pc or value that was reported. If that changes with every
 * input, no comparison is ever found twice, so the site is left out of the keys for a while. */
static void check_for_noise(FeatureSet *features, Offer offer) {
    if ((offer.queue != QUEUE_PC && offer.queue != QUEUE_VALUES) || offer.site >= MAP_SITES ||
        features->sites[offer.site].noisy || !throttle_is_noisy(site_throttle(features, offer)))
        return;
    features->sites[offer.site].noisy = true;
    ARRAY_PUSH(features->arena, &features->noisy, ((Source){offer.queue, offer.site}));
}

void features_review_noisy_sites(FeatureSet *features) {
    for (size_t i = features->noisy.count; i-- > 0;) {
        Source noisy = features->noisy.items[i];
        if (throttle_is_suspect(&features->site_throttles[noisy.queue][noisy.site], features->now))
            continue;
        features->sites[noisy.site].noisy = false;
        features->noisy.items[i] = features->noisy.items[--features->noisy.count];
    }
}

/* Returns the queue that the feature goes to. A suspect annotation's features go to one of their
 * own, so that they neither crowd a real queue nor keep an input from being trimmed. */
static QueueId apply_throttles(FeatureSet *features, Offer offer) {
    uint32_t quota = queue_rules[offer.queue].quota;
    if (!quota || !settings_use(features->settings, MECHANISM_THROTTLE)) return offer.queue;
    count_find(features, site_throttle(features, offer), offer, quota);
    count_find(features, &features->queue_throttles[offer.queue], offer,
               SITES_PER_QUEUE_QUOTA * quota);
    check_for_noise(features, offer);
    bool is_suspect = !has_trait(offer.queue, LOGGED) && !features->replaying &&
                      throttle_is_suspect(site_throttle(features, offer), features->now);
    return is_suspect ? QUEUE_NOISE : offer.queue;
}

static bool is_from_annotation(Offer offer) {
    return queue_rules[offer.queue].quota;
}

/* The target's edges are finite, so only the other features are charged. */
static void charge(FeatureSet *features, Offer offer, FeatureSort sort) {
    if (!is_from_annotation(offer)) return;
    feature_memory_charge(&features->memory, offer.site, sort);
    if (settings_use(features->settings, MECHANISM_THROTTLE))
        feature_memory_charge_entry(&features->memory, offer.site, features->now,
                                    sort == FEATURE_BEATEN ? 0 : features->input_size);
}

static OwnFeatures *add_to_novelty(FeatureSet *features, Offer offer, FeatureSort sort) {
    Novelty *novelty = &features->novelty;
    charge(features, offer, sort);
    QueueId queue = apply_throttles(features, offer);
    if (!(novelty->queues & QUEUE_BIT(queue)))
        novelty->own[queue] = ARENA_NEW(features->arena, OwnFeatures, 1);
    novelty->queues |= QUEUE_BIT(queue);
    OwnFeatures *own = novelty->own[queue];
    if (own->count++ < MOST_LOCATIONS || !is_from_annotation(offer))
        ARRAY_PUSH(features->arena, &features->locations[queue], offer.location);
    own->held++;
    return own;
}

static bool is_refused(FeatureSet *features, Offer offer) {
    if (!features_want(features, offer.queue)) return true;
    if (features->provisional && !has_trait(offer.queue, STRONG | PROVISIONAL)) return true;
    if (is_from_annotation(offer) &&
        feature_memory_is_full(&features->memory, offer.site, features->replaying))
        return true;
    return !features->replaying &&
           (throttle_is_asleep(site_throttle(features, offer), features->now) ||
            throttle_is_asleep(&features->queue_throttles[offer.queue], features->now));
}

bool features_take_new(FeatureSet *features, Offer offer) {
    return !is_refused(features, offer) && add_to_novelty(features, offer, FEATURE_PLAIN);
}

static void count_feature(FeatureSet *features, QueueId queue) {
    features->coverage.features[queue_rules[queue].domain] +=
        !has_trait(queue, UNCOUNTED) && !features->provisional;
}

/* The features of provisional runs are remembered under the complement of their key. */
void features_offer(FeatureSet *features, Offer offer, uint64_t feature) {
    uint64_t key = mix(feature, offer.queue);
    if (is_refused(features, offer) || key_set_has(&features->seen, key) ||
        !key_set_add(&features->seen, features->arena, features->provisional ? ~key : key))
        return;
    count_feature(features, offer.queue);
    add_to_novelty(features, offer, FEATURE_PLAIN);
}

uint64_t features_offer_record(FeatureSet *features, Offer offer, uint64_t feature,
                               uint64_t level) {
    uint64_t key = mix(feature, offer.queue);
    Cell *record = table_find(&features->records, key);
    if (features->provisional && !(record && level <= record->value))
        record = table_find(&features->records, key = ~key);
    if ((record && level <= record->value) || is_refused(features, offer))
        return record ? record->value : 0;
    FeatureSort sort = record ? FEATURE_BEATEN : FEATURE_RECORD;
    if (!record) {
        record = table_put(&features->records, features->arena, key);
        count_feature(features, offer.queue);
    }

    OwnFeatures *holder = record->item;
    record->value = level;
    record->item = add_to_novelty(features, offer, sort);
    if (holder && --holder->held == 0) {
        features->kept_locations -= holder->locations ? holder->count : 0;
        ARRAY_PUSH(features->arena, &features->beaten, holder);
    }
    return level;
}

bool features_have(const FeatureSet *features, QueueId queue, uint64_t feature) {
    return key_set_has(&features->seen, mix(feature, queue));
}

bool features_have_record(const FeatureSet *features, QueueId queue, uint64_t feature) {
    return table_find(&features->records, mix(feature, queue));
}

static bool can_keep_locations(const FeatureSet *features, QueueId queue, size_t count) {
    return features->locations[queue].count == count &&
           (queue_rules[queue].domain == DOMAIN_EDGES || count <= FEW_LOCATIONS ||
            features->kept_locations + count <= MOST_KEPT_LOCATIONS);
}

void features_end_run(FeatureSet *features) {
    for (QueueId queue = 0; queue < QUEUE_COUNT; queue++) {
        if (!(features->novelty.queues & QUEUE_BIT(queue))) continue;
        OwnFeatures *own = features->novelty.own[queue];
        if (can_keep_locations(features, queue, own->count)) {
            own->locations = arena_copy(features->arena, features->locations[queue].items,
                                        own->count * sizeof(Location));
            features->kept_locations += own->count;
        }
        features->locations[queue].count = 0;
    }
}

bool features_check_wakes(FeatureSet *features) {
    if (!features->next_wake || features->now < features->next_wake) return false;
    features->next_wake = 0;
    for (QueueId queue = 0; queue < QUEUE_COUNT; queue++) {
        note_wake(features, &features->queue_throttles[queue]);
        for (size_t site = 0; site <= NO_SITE; site++)
            note_wake(features, &features->site_throttles[queue][site]);
    }
    return true;
}
