/* Takes over before main, in a target that is linked with the engine. */
#include "fuzzer/campaign/launch/launch.h"
#include "fuzzer/engine/execute/harness.h"
#include "fuzzer/frontends/cli/takeover.h"

/* lpcfuzz-cc asks the linker for this symbol, and lpcfuzz looks for this text. */
__attribute__((used, retain)) const char lpc_engine_marker[] = MARKER_HEAD MARKER_TAIL;

#pragma weak LLVMFuzzerRunDriver

/* A harness is taken over before its own constructors, so that they run in each worker: threads
 * that they start would not survive a fork. Only the runtime's constructors come earlier. */
__attribute__((constructor(102))) static void before_constructors(int argc, char **argv) {
    LLVMFuzzerRunDriver ? take_over(argc, argv) : guard_constructors();
}

/* A program with its own main is forked for every input, so it is taken over after its constructors
 * have run. This one runs last because the library is linked last. */
__attribute__((constructor)) static void take_over_program(int argc, char **argv) {
    if (!LLVMFuzzerRunDriver) take_over(argc, argv);
}
