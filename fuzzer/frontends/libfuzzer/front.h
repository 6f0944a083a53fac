/* A harness that is started directly behaves as one linked with libFuzzer. This is the way in. */
#pragma once

#include <stdbool.h>

#include "fuzzer/engine/execute/harness.h"

/* Before main: false if the arguments only name files to run, which a debugger should see. */
bool libfuzzer_needs_supervisor(void);

/* Before main: sends an argument probe through it, and does what the arguments then say. */
_Noreturn void libfuzzer_supervise(void);

/* In the initialized target. Returns the exit status for -help=1; in other modes, never. */
int libfuzzer_drive(int argc, char **argv, Harness harness);
