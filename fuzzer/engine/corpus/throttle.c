#include "fuzzer/engine/corpus/throttle.h"

#include <sys/param.h>

#include "fuzzer/engine/policy/tuning.h"

bool throttle_is_suspect(const Throttle *throttle, uint64_t now) {
    return (throttle->reported && throttle_is_asleep(throttle, now)) ||
           (throttle->streak >= SUSPECT_STREAK && now - throttle->last_find <= 4 * STREAK_GAP);
}

bool throttle_is_noisy(const Throttle *throttle) {
    return throttle->streak >= 2 * SUSPECT_STREAK;
}

Pace throttle_count(Throttle *throttle, uint32_t quota, uint32_t spacing, uint64_t now) {
    bool same_run = throttle->last_find == now;
    if (same_run && ++throttle->features % FEATURES_PER_FIND != 0) return PACE_FAIR;
    throttle->run_finds = same_run ? MIN(throttle->run_finds + 1, UINT8_MAX) : 0;
    bool close = now - throttle->last_find <= STREAK_GAP;
    throttle->streak = close ? MIN(throttle->streak + 1, 8 * SUSPECT_STREAK) : throttle->streak / 2;
    throttle->last_find = now;
    throttle->finds++;
    if (throttle->batch_finds++ == 0) throttle->batch_start = now;
    if (throttle->batch_finds < THROTTLE_BATCH) return PACE_FAIR;

    throttle->batch_finds = 0;
    uint64_t taken = (now - throttle->batch_start) / THROTTLE_BATCH;
    if (throttle->finds < quota || taken * quota >= (uint64_t)spacing * throttle->finds)
        return PACE_FAIR;
    throttle->wakes_at = now + ((uint64_t)FIRST_SLEEP << 2 * MIN(throttle->sleeps, MOST_SLEEPS));
    return taken < (throttle->sleeps++ ? FLOOD_SPACING : FIRST_FLOOD_SPACING) ? PACE_FLOOD
                                                                              : PACE_FAST;
}
