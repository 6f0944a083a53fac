/* One Duktape heap that is bounded, silent and the same at the start of each run. */
#pragma once

#include "events.h"

typedef struct {
    uint64_t steps; /* instructions of JavaScript and of regular expressions */
    uint64_t work;  /* see events.h */
} Budget;

/* What a harness may watch. Any of them may be NULL. */
typedef struct {
    void (*function)(const char *name, size_t instructions);
    void (*instruction)(Place place, unsigned line, bool is_branch);
    void (*thrown)(duk_context *ctx);
} Watchers;

typedef struct {
    bool input_is_program; /* then all code is one unit, or each input would look new */
    Watchers watch;
} SandboxSettings;

/* Call once. */
duk_context *sandbox_open(SandboxSettings settings);

/* Ends the setup. Each later run starts from here, and may take `memory` bytes more. */
void sandbox_save(size_t memory);

/* Runs `job` as a safe call. False if it threw or was cut off. After sandbox_save, its steps are
 * reported to the fuzzer and it is undone as it ends; before, a failure leaves the heap useless. */
bool sandbox_run(duk_safe_call_function job, void *argument, Budget budget);
