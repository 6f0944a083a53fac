/* Tells a source of features that explores from one that calls every input new.
 *
 * Real progress takes work for each find, and more as it goes on. A source that is past its quota
 * and still finds things quickly is put to sleep, four times as long each time. So its part of the
 * corpus grows only with the logarithm of the campaign's length. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* A find is a run with new features from this source. Times are counted in executions. A throttle
 * that is all zeros is a new one. */
typedef struct {
    uint64_t last_find, batch_start, wakes_at;
    uint32_t finds, batch_finds, sleeps;
    uint16_t features; /* beyond the first of each run; enough of them count as one more find */
    uint8_t run_finds; /* how many more the last run has counted in that way */
    uint8_t streak;    /* of finds that came within a few runs of each other */
    bool reported;     /* to the user */
} Throttle;

typedef enum { PACE_FAIR, PACE_FAST, PACE_FLOOD } Pace;

static inline bool throttle_is_asleep(const Throttle *throttle, uint64_t now) {
    return now < throttle->wakes_at;
}

/* Whether its finds should count for nothing just now. This shows long before the quota is met. */
bool throttle_is_suspect(const Throttle *throttle, uint64_t now);

/* Whether it has had a find in nearly every run for some time. */
bool throttle_is_noisy(const Throttle *throttle);

/* Counts one new feature. Unless the pace is fair, the source now sleeps. */
Pace throttle_count(Throttle *throttle, uint32_t quota, uint32_t spacing, uint64_t now);
