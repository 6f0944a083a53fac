/* Time, as seconds in a double. */
#pragma once

#include <time.h>

static inline double clock_seconds(struct timespec time) {
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static inline double clock_read(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return clock_seconds(now);
}

/* Seconds on a clock that all processes share and that never goes back. */
static inline double clock_now(void) {
    return clock_read(CLOCK_MONOTONIC);
}

/* Seconds since 1970, for what other machines will read. */
static inline double clock_date(void) {
    return clock_read(CLOCK_REALTIME);
}

static inline struct timespec clock_duration(double seconds) {
    return (struct timespec){(time_t)seconds, (long)((seconds - (double)(time_t)seconds) * 1e9)};
}

static inline void clock_sleep(double seconds) {
    struct timespec duration = clock_duration(seconds);
    nanosleep(&duration, NULL);
}
