/* Reports a failure as libFuzzer does: with its log lines, its exit status and an artifact, which
 * is a file that holds the input. */
#pragma once

#include "fuzzer/base/files.h"
#include "fuzzer/campaign/failure/failure.h"
#include "fuzzer/frontends/libfuzzer/flags.h"

enum { EXIT_OUT_OF_MEMORY = 71, EXIT_INTERRUPTED = 72 };

/* To libFuzzer, whatever a sanitizer dies of is a crash, and so is a guest's failure. */
FailureKind ending_kind(const Failure *failure);

/* How libFuzzer would end after this failure, as a wait status. */
int ending_status(const Flags *flags, const Failure *failure);

/* `memory` is the bytes that the failed process held. `was_printed` says that its sanitizer has
 * already shown the user its own report. */
void ending_report(const Flags *flags, const Failure *failure, uint64_t memory, bool was_printed);

/* Writes the input to the prefix, `label` and the SHA-1 of `namesake`, or to the exact path. */
bool artifact_write(const Flags *flags, const char *label, Bytes namesake, Bytes input, Path *path);

/* The same, for an input that failed. */
void artifact_write_failing(const Flags *flags, FailureKind kind, Bytes input, FaultPlan faults);

/* Says how to run an artifact that needs faults. */
void artifact_tell_faults(const Flags *flags, const char *path, const FaultPlan *faults);
