/* A gate is a counter that stands before each of SanitizerCoverage's comparison callbacks:
 *
 *     if (++lpc_gates[n] < 0) __sanitizer_cov_trace_cmp4(a, b);
 *
 * That is two instructions in place of a call. A run that logs nothing starts with the gates at
 * zero, so they only count its comparisons, which are the measure of its work. A run that logs the
 * host's comparisons starts with them at GATE_OPEN. plugins/gates.cc puts them in. */
#pragma once

#include <stdint.h>

#define GATES_SYMBOL "lpc_gates"
#define GATE_OPEN INT64_MIN

/* With one counter, each comparison would wait for the last one's store. Eight fill a cache line.
 */
enum { GATE_COUNT = 8 };
