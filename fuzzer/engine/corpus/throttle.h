/* Tells a source of features that explores from one that calls everything new.
 *
 * Real progress takes work for each find, and more as it goes on. A source that is past its quota
 * and still finds things at a rush is put to sleep, each time for longer, so its part of the
 * corpus grows with the logarithm of the campaign's length. */
#pragma once

#include <stdbool.h>

#include "fuzzer/engine/policy/domains.h"

/* Times are counted in executions. All zeros is a new source. */
typedef struct {
    uint64_t last_find, batch_start, wakes_at;
    uint32_t finds, batch_finds, strikes;
    uint16_t features; /* counted towards the next extra find */
    uint8_t streak;    /* of finds that came hard on each other's heels */
    bool named;        /* to the user */
} Throttle;

typedef enum { PACE_FAIR, PACE_FAST, PACE_FLOOD } Pace;

static inline bool throttle_is_asleep(const Throttle *throttle, uint64_t now) {
    return now < throttle->wakes_at;
}

/* Whether its finds should count for nothing just now. This shows long before the quota is met. */
bool throttle_is_suspect(const Throttle *throttle, uint64_t now);

/* Whether it has had a find in nearly every run for some time. */
bool throttle_is_raving(const Throttle *throttle);

/* Counts one new feature. Unless the pace is fair, the source now sleeps. */
Pace throttle_count(Throttle *throttle, uint32_t quota, uint32_t spacing, uint64_t now);
