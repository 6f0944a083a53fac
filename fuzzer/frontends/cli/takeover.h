/* The engine's entry points inside a target. If lpcfuzz started the target, or if it is a harness
 * that was started directly, the process becomes the supervisor here. Any other target goes on as
 * if it had no engine. */
#pragma once

#include "fuzzer/engine/execute/harness.h"

/* A supervisor does not return, but each worker that it forks does. A constructor calls this, or an
 * interpreter that has loaded the engine as a library. */
void take_over(int argc, char **argv);

/* For a program whose constructors run before take_over: holds them to the command's limits. */
void guard_constructors(void);

/* LLVMFuzzerRunDriver, under the name that the sealed engine exports. A harness's main comes here,
 * and then serves its supervisor or, if it was started directly, reads libFuzzer's flags. */
int lpc_drive(int *argc, char ***argv, Harness harness);
