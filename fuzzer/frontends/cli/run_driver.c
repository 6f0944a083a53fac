/* LLVMFuzzerRunDriver is alone in this member of the library, so it is linked only if the target
 * calls it. That is how the engine knows that the target is a harness. */
#include "fuzzer/frontends/cli/takeover.h"

int LLVMFuzzerRunDriver(int *argc, char ***argv, Harness harness) {
    return lpc_drive(argc, argv, harness);
}
