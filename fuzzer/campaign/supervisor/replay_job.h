/* Jobs that run given inputs, the settings' operands, and keep no campaign. */
#pragma once

#include "fuzzer/campaign/findings/minimize.h"
#include "fuzzer/campaign/storage/store.h"

/* lpcfuzz's commands. Each returns the exit status. */
int errand_replay(const Settings *settings);
int errand_minimize(const Settings *settings);
int errand_merge(const Settings *settings);

/* For a front end that words the result itself: it fills in the first group. */
typedef struct Errand {
    Settings settings;
    void (*on_failure)(struct Errand *errand, const char *path); /* of an input to be merged */
    Meter *meter;                                                /* optional */

    Arena *arena;
    Listing inputs;
    Input input; /* the one that ran last */
    Path scratch;
    Replayer *replayer;
    size_t failures;
    Identity bug;    /* that minimizing kept */
    Coverage before; /* of the folder that was merged into */
    Error error;
} Errand;

/* Minimizes the one operand. */
bool errand_shrink(Errand *errand, Bytes *smallest);

/* Adds to the store what it lacks, from the operands after the first. */
bool errand_merge_into(Errand *errand, Store *store);

void errand_close(Errand *errand);
