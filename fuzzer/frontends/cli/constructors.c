/* Takes over before main, in a target that is linked with the engine. */
#include "fuzzer/campaign/launch/launch.h"
#include "fuzzer/engine/execute/harness.h"
#include "fuzzer/frontends/cli/takeover.h"

/* lpcfuzz-cc asks the linker for this symbol, and lpcfuzz looks for this text. */
__attribute__((used, retain)) const char lpc_engine_marker[] = MARKER_HEAD MARKER_TAIL;

#pragma weak LLVMFuzzerRunDriver

/* Threads do not survive a fork, so a harness's constructors are left to each worker. Only the
 * runtime's own come earlier. */
__attribute__((constructor(102))) static void take_over_harness(int argc, char **argv) {
    if (LLVMFuzzerRunDriver) take_over(argc, argv);
}

/* A program is forked for every input. The library is linked last, so its constructors have run. */
__attribute__((constructor)) static void take_over_program(int argc, char **argv) {
    if (!LLVMFuzzerRunDriver) take_over(argc, argv);
}
