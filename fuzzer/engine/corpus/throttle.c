#include "fuzzer/engine/corpus/throttle.h"

#include <sys/param.h>

enum {
    BATCH = 128,
    FEATURES_PER_FIND = 256, /* one run can flood too, with a new feature at every step */
    /* Executions for a find. When the input is the program, a campaign's start is a fair flood. */
    FIRST_FLOOD_SPACING = 2,
    FLOOD_SPACING = 8,
    FIRST_SLEEP = 1 << 16,
    MOST_STRIKES = 20,
    STREAK_GAP = 3,
    SUSPECT_STREAK = 8,
};

bool throttle_is_suspect(const Throttle *throttle, uint64_t now) {
    return (throttle->named && throttle_is_asleep(throttle, now)) ||
           (throttle->streak >= SUSPECT_STREAK && now - throttle->last_find <= 4 * STREAK_GAP);
}

bool throttle_is_raving(const Throttle *throttle) {
    return throttle->streak >= 2 * SUSPECT_STREAK;
}

Pace throttle_count(Throttle *throttle, uint32_t quota, uint32_t spacing, uint64_t now) {
    bool same_run = throttle->last_find == now;
    if (same_run && ++throttle->features % FEATURES_PER_FIND != 0) return PACE_FAIR;
    bool close = now - throttle->last_find <= STREAK_GAP;
    throttle->streak = close ? MIN(throttle->streak + 1, 8 * SUSPECT_STREAK) : throttle->streak / 2;
    throttle->last_find = now;
    throttle->finds++;
    if (throttle->batch_finds++ == 0) throttle->batch_start = now;
    if (throttle->batch_finds < BATCH) return PACE_FAIR;

    throttle->batch_finds = 0;
    uint64_t taken = (now - throttle->batch_start) / BATCH;
    if (throttle->finds < quota || taken * quota >= (uint64_t)spacing * throttle->finds)
        return PACE_FAIR;
    throttle->wakes_at = now + ((uint64_t)FIRST_SLEEP << 2 * MIN(throttle->strikes, MOST_STRIKES));
    return taken < (throttle->strikes++ ? FLOOD_SPACING : FIRST_FLOOD_SPACING) ? PACE_FLOOD
                                                                               : PACE_FAST;
}
