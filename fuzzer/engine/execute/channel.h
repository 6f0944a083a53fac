/* What a worker and its supervisor say to each other. It lives in the worker's arena. */
#pragma once

#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

#include "fuzzer/base/clock.h"
#include "fuzzer/base/ring.h"
#include "fuzzer/engine/execute/endings.h"
#include "fuzzer/engine/execute/guest_trace.h"
#include "fuzzer/engine/execute/startup.h"
#include "fuzzer/engine/policy/settings.h"

typedef enum {
    MESSAGE_REPLAY,        /* to the worker: an input */
    MESSAGE_HOLD,          /* an input that the worker now keeps */
    MESSAGE_RELEASE,       /* one that it no longer needs */
    MESSAGE_GUEST_FAILURE, /* a GuestFailure, then the input */
    MESSAGE_WARNING,       /* a sentence from the harness, for the user */
    MESSAGE_MEMORY_FULL,   /* one from the engine, of a site that has used up its memory */
    MESSAGE_NOISY_SITE,    /* a NoisySiteReport */
    MESSAGE_BACKGROUND,    /* a BackgroundReport */
    MESSAGE_SEEDED,        /* the Coverage when the last seed has run */
} MessageKind;

typedef struct {
    double time;
    uint64_t executions;
    uint64_t hits; /* since the last message about it */
    GuestTrace trace;
} GuestFailure;

/* An annotation that made new features so fast that the user should hear of it. */
typedef struct {
    Site site; /* its name is empty for libFuzzer's extra counters */
    Domain domain;
} NoisySiteReport;

enum { MOST_BACKGROUND_FUNCTIONS = 4 };

/* Code that a thread ran while no input was running. */
typedef struct {
    uintptr_t functions[MOST_BACKGROUND_FUNCTIONS]; /* their addresses, and then zeros */
} BackgroundReport;

typedef struct {
    Ring *inbox, *outbox;
    sem_t inbox_bell; /* rung for a worker that only replays */

    /* The supervisor writes these. */
    atomic_bool all_sent; /* every input from before the start is in the inbox */
    atomic_bool stop;
    uint64_t run_limit;
    bool keeps_seeds; /* some of the target gives no coverage, so any seed may differ there */

    /* The worker writes these. */
    Input received;         /* the input that it last took from the inbox */
    int supervisor_bell[2]; /* in a sandbox, a pipe that sends the supervisor SIGCHLD; else zeros */
    atomic_bool searching;
    _Atomic uint64_t replayed;
    volatile bool replaying;
    volatile Endings endings;
    volatile InputKind input; /* the kind that holds now; never INPUT_AUTO once inputs run */
    Coverage coverage;        /* never ahead of the inputs in the outbox */
} Channel;

static inline size_t channel_largest_message(size_t largest_input) {
    return sizeof(GuestFailure) + largest_input;
}

/* The rest is for the worker. */

/* Takes the next input from the inbox into `received`. False if there is none. */
static inline bool channel_receive(Channel *channel) {
    uint32_t kind;
    return ring_take(channel->inbox, &kind, &channel->received) == RING_TAKEN;
}

/* Waits for room in the outbox. */
static inline void channel_send(Channel *channel, MessageKind kind, Bytes body) {
    while (!ring_put(channel->outbox, kind, body)) clock_sleep(0.0005);
}

/* The supervisor sleeps until a child ends, so this signal wakes it too. */
static inline void channel_wake_supervisor(const Channel *channel) {
    const int *bell = channel->supervisor_bell;
    char byte = 0;
    if (!bell[1] || write(bell[1], &byte, 1) != 1 || read(bell[0], &byte, 1) != 1)
        kill(startup.supervisor ? startup.supervisor : getppid(), SIGCHLD);
}
