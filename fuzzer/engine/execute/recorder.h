/* The recorder holds what a worker is doing, its last inputs and its crash report.
 *
 * It lives in the worker's arena, so the supervisor can read it after any death. The target may
 * have written over it, so readers check what they take from it. */
#pragma once

#include <sys/types.h>

#include "fuzzer/base/arena.h"

enum { RECORDER_INPUTS = 1024, RECORDER_TEXT = 1 << 16 };

typedef enum {
    PHASE_STARTING, /* in the target's constructors, main or LLVMFuzzerInitialize */
    PHASE_ENGINE,
    PHASE_RUNNING,  /* in the target, with the newest input */
    PHASE_MUTATING, /* in the target's custom mutator */
    PHASE_HELD,     /* waiting to be killed, at the end of a run */
    PHASE_FINISHED,
    PHASE_RETIRED, /* its state is sound, and it wants a new process; see abandon.h */
    PHASE_REFUSED, /* the engine cannot work with this target; the text says why */
} Phase;

typedef struct {
    uint64_t seal;                /* a checksum of the fields that locate the history */
    volatile uint64_t executions; /* begun */
    volatile Phase phase;
    volatile bool kill_pending; /* the supervisor is about to kill it: start no other run */
    volatile bool reported;     /* a sanitizer or the engine is ending the process */
    volatile bool is_noted;     /* the text is of a signal that the target handled */
    volatile pid_t child;       /* the fork server's */
    volatile int child_status;
    volatile uint32_t samples; /* of the stack, taken at the supervisor's request */
    uint32_t text_size;

    uint8_t *history;
    size_t history_capacity; /* a power of two */
    uint64_t history_end;    /* positions count bytes since the start */
    struct {
        uint64_t position, size;
    } inputs[RECORDER_INPUTS];

    char text[RECORDER_TEXT]; /* in the form of a sanitizer's report */
} Recorder;

Recorder *recorder_create(Arena *arena, size_t largest_input);

bool recorder_is_intact(const Recorder *recorder);

/* Prepares for a new process. */
void recorder_reset(Recorder *recorder);

/* Inputs that an earlier process ran have no bearing on a new one. */
static inline void recorder_forget_inputs(Recorder *recorder) {
    recorder->history_end += 2 * recorder->history_capacity;
}

static inline void recorder_begin_run(Recorder *recorder, Bytes input) {
    uint64_t position = recorder->history_end, mask = recorder->history_capacity - 1;
    if ((position & mask) + input.size + COPY_SLACK > mask) position = (position | mask) + 1;
    bytes_copy_with_slack(recorder->history + (position & mask), input);
    recorder->history_end = position + input.size;
    uint64_t serial = recorder->executions;
    recorder->inputs[serial % RECORDER_INPUTS].position = position;
    recorder->inputs[serial % RECORDER_INPUTS].size = input.size;
    recorder->text_size = 0;
    recorder->executions = serial + 1;
    recorder->phase = PHASE_RUNNING;
}

/* The input of `age` executions before the newest. False if it is no longer there. */
bool recorder_past_input(const Recorder *recorder, uint64_t age, Bytes *input);

/* These add to the text, and drop what does not fit. They are safe in a signal handler. The base is
 * 10 or 16. */
void recorder_write(Recorder *recorder, const char *text);
void recorder_write_number(Recorder *recorder, const char *prefix, uint64_t number, unsigned base);
