/* Sums the samples up: where the time of a run goes, and how much of it is start-up.
 * A share is a part of the time in which the entries computed or were blocked, from 0 to 1. */
#pragma once

#include "fuzzer/tools/check/sample_names.h"
#include "fuzzer/tools/check/timing.h"

/* The time in a function itself. */
typedef struct {
    SampledFunction function;
    const char
        *caller; /* for code that is not instrumented, the function that called it; or NULL */
    double share;
} HotFunction;

/* The time in a call and in all that it calls. */
typedef struct {
    SampledFunction function;
    unsigned depth; /* 0 for the harness or main */
    double share;
} HotCall;

typedef struct {
    double seconds;
    bool is_of_empty_input; /* otherwise, of a newline */
    double share;
    const char *calls;  /* where most of it goes, as "outer > inner"; NULL if that is unknown */
    double calls_share; /* of the start-up */
} StartUp;

typedef struct {
    uint64_t runs, samples; /* of the entries */
    double run_seconds;     /* the mean */
    double waiting_share;
    WaitKind wait_kind;
    StartUp start_up;
    bool lacks_names;
    /* Both are empty if there are too few samples. */
    ARRAY(HotFunction) functions; /* the largest share first */
    ARRAY(HotCall) calls;         /* a tree, with each call followed by those that it makes */
} TimeProfile;

TimeProfile time_profile_make(const Timing *timing, Arena *arena);

/* A start-up of a few microseconds is not worth the user's work, whatever its share. */
static inline bool start_up_dominates(const StartUp *start_up) {
    return start_up->share >= 0.5 && start_up->seconds >= 20e-6;
}
