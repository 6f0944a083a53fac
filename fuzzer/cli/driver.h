#pragma once

#include "fuzzer/execute/harness.h"

/* LLVMFuzzerRunDriver, under the name that the sealed engine exports. */
int lpc_drive(int *argc, char ***argv, Harness harness);
