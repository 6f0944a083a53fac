#pragma once

#include "fuzzer/engine/execute/harness.h"

/* LLVMFuzzerRunDriver, under the name that the sealed engine exports. */
int lpc_drive(int *argc, char ***argv, Harness harness);
