/* The counters of a run's work, which plugins/gates.cc makes the target's own code increment.
 *
 * A gate is a counter that stands before each of SanitizerCoverage's comparison callbacks:
 *
 *     if (++lpc_gates.comparisons[n] < 0) __sanitizer_cov_trace_cmp4(a, b);
 *
 * That is two instructions in place of a call. A run that logs nothing starts with the gates at
 * zero, so they only count. A run that logs the host's comparisons starts with them at GATE_OPEN.
 */
#pragma once

#include <stdint.h>

/* The second name is for code that addresses the gates directly. It is hidden there, so that such
 * code can still be linked into a shared library, and it is not among the lpc_ names that a target
 * exports. */
#define GATES_SYMBOL "lpc_gates"
#define LOCAL_GATES_SYMBOL "lpcfuzz_local_gates"
#define GATE_OPEN INT64_MIN

enum {
    GATE_COUNT = 7,            /* with one, each comparison would wait for the last one's store */
    BULK_BYTES_PER_WORK = 128, /* memcpy moves them in about the time of one comparison's code */
};

typedef struct {
    int64_t comparisons[GATE_COUNT];
    uint64_t other_work; /* turns of loops, bytes that are copied or filled, and allocations */
} Gates;
