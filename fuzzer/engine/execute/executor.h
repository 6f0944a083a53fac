/* Runs one input through the target, and leaves what it reported in the coverage map.
 *
 * A crash, a leak or a timeout never returns: the process ends and the recorder tells why. */
#pragma once

#include "fuzzer/engine/execute/fork_server.h"
#include "fuzzer/engine/execute/harness.h"
#include "fuzzer/engine/policy/settings.h"
#include "instrument/map.h"

typedef enum { VERDICT_ACCEPTED, VERDICT_REJECTED, VERDICT_GUEST_FAILED } Verdict;

typedef struct {
    Verdict verdict;
    uint64_t work; /* a cost that repeats from run to run, as seconds do not */
} Outcome;

typedef struct {
    Recorder *recorder;
    Harness harness;   /* NULL: a program with its own main */
    bool guards_input; /* a harness that writes to its input has failed */
    bool ignores_host; /* log only the guest's comparisons */
    uint8_t *copy;
    HeapWatch heap;
    ForkServer server;
    uint64_t work_per_step;
} Executor;

Executor *executor_create(Arena *arena, Recorder *recorder, size_t largest_input);

/* Call in each process, when the target is ready. */
void executor_start(Executor *executor, Harness harness, const Settings *settings);

/* Unless it is empty, the input must have COPY_SLACK bytes after it, as an arena_input has. */
Outcome execute(Executor *executor, Bytes input, bool log_comparisons);
