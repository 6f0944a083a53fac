/* Ends a run whose guest has spent its steps, in an interpreter that has no code to do so.
 *
 * The run is left by a jump, so the target may have leaked or be in the midst of a change. The run
 * can still be judged, but the process should then be replaced. */
#pragma once

#include "fuzzer/engine/execute/harness.h"
#include "fuzzer/engine/execute/recorder.h"

/* Call in each process. With no harness, a run is a process of its own, which simply exits. */
void abandon_install(Harness harness);

/* Calls the harness, in such a way that the run can be abandoned. Then it returns 0.
 *
 * A stack trace from within the harness ends at this function. Its symbol reads as
 * fuzzer::call_harness, since ClusterFuzz tells one crash from another by their first three frames,
 * and passes over those in libFuzzer's namespace. */
int call_abandonably(Harness harness, const uint8_t *data,
                     size_t size) __asm__("_ZN6fuzzer12call_harnessE");

extern bool has_abandoned_run __attribute__((visibility("hidden")));

/* Call between runs. If one was abandoned, this does not return, and a new process carries on. */
void retire_if_abandoned(Recorder *recorder);
