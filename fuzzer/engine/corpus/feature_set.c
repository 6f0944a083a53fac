#include "fuzzer/engine/corpus/feature_set.h"

#include "instrument/mix.h"

enum {
    MOST_FEATURES = 1 << 23,
    SITES_PER_LANE_QUOTA = 4, /* threaded dispatch spreads one annotation over many sites */
};

/* Every new pc comes with a new path, which is what the pc domain counts. */
static bool is_counted(QueueId lane) {
    return lane != QUEUE_PC && lane != QUEUE_TURNS && lane != QUEUE_VARIANTS;
}

/* Weak lanes are throttled in any healthy campaign; the user hears only of what looks wrong. */
static bool deserves_naming(QueueId lane, const Throttle *throttle, Pace pace) {
    if (throttle->named || lane == QUEUE_TURNS || lane == QUEUE_VARIANTS ||
        LOGGED_LANES >> lane & 1)
        return false;
    return pace == PACE_FLOOD || (throttle->strikes > 2 && STRONG_LANES >> lane & 1);
}

static void consider_wake(Ledger *ledger, const Throttle *throttle) {
    if (throttle_is_asleep(throttle, ledger->now) &&
        (!ledger->next_wake || throttle->wakes_at < ledger->next_wake))
        ledger->next_wake = throttle->wakes_at;
}

static void count_against(Ledger *ledger, Throttle *throttle, Offer offer, uint32_t quota) {
    Pace pace = throttle_count(throttle, quota, queue_rules[offer.lane].spacing, ledger->now);
    if (pace == PACE_FAIR) return;
    /* What is replayed was kept for a reason, and is bounded by what is on the disk. */
    if (ledger->replaying) {
        throttle->wakes_at = throttle->strikes = 0;
        return;
    }
    consider_wake(ledger, throttle);
    if (!deserves_naming(offer.lane, throttle, pace)) return;
    throttle->named = true;
    ARRAY_PUSH(ledger->arena, &ledger->noisy, ((NoisySite){offer.lane, offer.site}));
}

static Throttle *source_of(Ledger *ledger, Offer offer) {
    return &ledger->site_throttles[offer.lane][MIN(offer.site, NO_SITE)];
}

static bool is_refused(Ledger *ledger, Offer offer) {
    if (!ledger_wants(ledger, offer.lane)) return true;
    if (ledger->tentative && !(STRONG_LANES >> offer.lane & 1)) return true;
    return !ledger->replaying &&
           (throttle_is_asleep(source_of(ledger, offer), ledger->now) ||
            throttle_is_asleep(&ledger->lane_throttles[offer.lane], ledger->now));
}

/* Under a pc that changes with every input, no comparison could be found twice. */
static void muffle_if_raving(Ledger *ledger, Offer offer) {
    if ((offer.lane != QUEUE_PC && offer.lane != QUEUE_VALUES) || offer.site >= MAP_SITES ||
        coverage_map.sites[offer.site].noisy || !throttle_is_raving(source_of(ledger, offer)))
        return;
    coverage_map.sites[offer.site].noisy = true;
    ARRAY_PUSH(ledger->arena, &ledger->muffled, ((NoisySite){offer.lane, offer.site}));
}

void ledger_review_muffled(Ledger *ledger) {
    for (size_t i = ledger->muffled.count; i-- > 0;) {
        NoisySite noisy = ledger->muffled.items[i];
        if (throttle_is_suspect(&ledger->site_throttles[noisy.lane][noisy.site], ledger->now))
            continue;
        coverage_map.sites[noisy.site].noisy = false;
        ledger->muffled.items[i] = ledger->muffled.items[--ledger->muffled.count];
    }
}

/* Noise gets a claim of its own, so that it neither crowds a lane nor stops an input from being
 * trimmed for what else it has. */
static QueueId lane_of_claim(Ledger *ledger, Offer offer) {
    bool is_annotation = queue_rules[offer.lane].quota && !(LOGGED_LANES >> offer.lane & 1);
    return is_annotation && !ledger->replaying &&
                   throttle_is_suspect(source_of(ledger, offer), ledger->now)
               ? QUEUE_NOISE
               : offer.lane;
}

static Claim *add_to_claim(Ledger *ledger, Offer offer) {
    uint32_t quota = ledger->throttling ? queue_rules[offer.lane].quota : 0;
    if (quota) {
        count_against(ledger, source_of(ledger, offer), offer, quota);
        count_against(ledger, &ledger->lane_throttles[offer.lane], offer,
                      SITES_PER_LANE_QUOTA * quota);
        muffle_if_raving(ledger, offer);
    }
    Novelty *novelty = &ledger->novelty;
    QueueId lane = lane_of_claim(ledger, offer);
    if (!(novelty->lanes >> lane & 1)) novelty->claims[lane] = ARENA_NEW(ledger->arena, Claim, 1);
    novelty->lanes |= 1U << lane;
    ARRAY_PUSH(ledger->arena, &ledger->witnesses[lane], offer.witness);
    novelty->claims[lane]->held++;
    return novelty->claims[lane];
}

bool ledger_take(Ledger *ledger, Offer offer) {
    return !is_refused(ledger, offer) && add_to_claim(ledger, offer);
}

/* NULL when the table is full. */
static Cell *add_feature(Ledger *ledger, QueueId lane, uint64_t key) {
    if (ledger->features.count >= MOST_FEATURES) return NULL;
    ledger->coverage.features[queue_rules[lane].domain] += is_counted(lane) && !ledger->tentative;
    return table_put(&ledger->features, ledger->arena, key);
}

void ledger_offer(Ledger *ledger, Offer offer, uint64_t feature) {
    uint64_t key = mix(feature, offer.lane);
    if (is_refused(ledger, offer) || table_find(&ledger->features, key)) return;
    if (ledger->tentative && table_find(&ledger->features, key = ~key)) return;
    if (add_feature(ledger, offer.lane, key)) add_to_claim(ledger, offer);
}

uint64_t ledger_offer_record(Ledger *ledger, Offer offer, uint64_t feature, uint64_t level) {
    uint64_t key = mix(feature, offer.lane);
    Cell *record = table_find(&ledger->features, key);
    if (ledger->tentative && !(record && level <= record->value))
        record = table_find(&ledger->features, key = ~key);
    if (record && (level <= record->value || is_refused(ledger, offer))) return record->value;
    if (!record && (is_refused(ledger, offer) || !(record = add_feature(ledger, offer.lane, key))))
        return 0;
    Claim *beaten = record->item;
    record->value = level;
    record->item = add_to_claim(ledger, offer);
    if (beaten && --beaten->held == 0) ARRAY_PUSH(ledger->arena, &ledger->lapsed, beaten);
    return level;
}

bool ledger_knows(const Ledger *ledger, QueueId lane, uint64_t feature) {
    return table_find(&ledger->features, mix(feature, lane));
}

bool ledger_note(Ledger *ledger, uint64_t feature) {
    size_t before = ledger->features.count;
    table_put(&ledger->features, ledger->arena, mix(feature, QUEUE_COUNT));
    return ledger->features.count > before;
}

bool ledger_check_wakes(Ledger *ledger) {
    if (!ledger->next_wake || ledger->now < ledger->next_wake) return false;
    ledger->next_wake = 0;
    for (QueueId lane = 0; lane < QUEUE_COUNT; lane++) {
        consider_wake(ledger, &ledger->lane_throttles[lane]);
        for (size_t site = 0; site <= NO_SITE; site++)
            consider_wake(ledger, &ledger->site_throttles[lane][site]);
    }
    return true;
}

void ledger_close_run(Ledger *ledger) {
    for (QueueId lane = 0; lane < QUEUE_COUNT; lane++) {
        if (!(ledger->novelty.lanes >> lane & 1)) continue;
        Claim *claim = ledger->novelty.claims[lane];
        claim->witness_count = ledger->witnesses[lane].count;
        claim->witnesses = arena_copy(ledger->arena, ledger->witnesses[lane].items,
                                      claim->witness_count * sizeof(Witness));
        ledger->witnesses[lane].count = 0;
    }
}
