#pragma once

#include <time.h>

/* Seconds on a clock that all processes share and that never goes back. */
static inline double clock_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static inline struct timespec clock_duration(double seconds) {
    return (struct timespec){(time_t)seconds, (long)((seconds - (double)(time_t)seconds) * 1e9)};
}

static inline void clock_sleep(double seconds) {
    struct timespec duration = clock_duration(seconds);
    nanosleep(&duration, NULL);
}
