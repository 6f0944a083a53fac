/* One failed run: its kind and cause, and the evidence that the process left. */
#pragma once

#include "fuzzer/campaign/failure/assertion.h"
#include "fuzzer/engine/execute/guest_trace.h"
#include "fuzzer/engine/execute/recorder.h"

typedef enum {
    FAILURE_CRASH,
    FAILURE_TIMEOUT,
    FAILURE_OOM,
    FAILURE_LEAK,
    FAILURE_GUEST,
    FAILURE_KINDS,
} FailureKind;

extern const char *const failure_kind_names[FAILURE_KINDS];

typedef struct {
    FailureKind kind;
    char cause[128];   /* "SIGSEGV", "heap-buffer-overflow" */
    bool killed;       /* by a signal that may have come from anywhere */
    bool gave_up;      /* the target chose to end, by abort, exit or a trap */
    bool by_sanitizer; /* a sanitizer ended the process, and chose its status */
    bool has_edges;    /* the target has edge counters, so its own frames can be told from others */
    bool is_gradual;   /* memory grew over many runs, and this one only came last */
    int status;        /* as wait gives it; 0 if the process did not end by itself */
    double time;       /* by clock_now */
    uint64_t executions;
    uint64_t earlier_hits; /* of a guest's failure, which the worker has only counted */
    GuestTrace guest;
    bool in_faulted_step; /* the guest has taken no step since the last fault */
    Assertion assertion;
    bool panicked; /* in Rust */
    Panic panic;
    Reproducer reproducer;        /* only from a replayer */
    char text[RECORDER_TEXT + 1]; /* the crash handler's or the sanitizer's report */
} Failure;

/* Copies what a worker's recorder and map hold about its last run. */
void failure_capture(Failure *failure, FailureKind kind, const Recorder *recorder,
                     const CoverageMap *map);

/* Whether the run was killed for a limit, so that its stack is wherever it happened to be. */
static inline bool failure_is_sampled(const Failure *failure) {
    return failure->kind == FAILURE_TIMEOUT || failure->kind == FAILURE_OOM;
}

/* The faults of the failed run. By name they hold in any process that starts as that one did. By
 * context they stay in place while the input changes, but only among forks of this process. */
FaultPlan failure_faults_by_name(const Failure *failure);
FaultPlan failure_faults_by_context(const Failure *failure);

/* The name of the last fault; NULL if there was none. */
const char *failure_last_fault(const Failure *failure);

/* Three answers to a fault, such as a failed allocation. To exit is no bug. To abort without a
 * reason from the C library is the same habit, less politely. To use a null pointer at once is a
 * bug, but a target that has one such usually has hundreds. */
bool failure_is_exit_at_fault(const Failure *failure);
bool failure_is_abort_at_fault(const Failure *failure);
bool failure_is_null_at_fault(const Failure *failure);

/* Whether a wait status is of SIGKILL, or of the SIGTERM that a scheduler sends to a whole job. */
bool status_is_from_outside(int status);

/* Works out the kind and cause of a death from its wait status and, if `reported`, its text. */
void failure_classify(Failure *failure, int status, bool reported);
