/* A member of the library by itself: that it was linked tells the engine that there is a harness.
 */
#include "fuzzer/frontends/cli/driver.h"

int LLVMFuzzerRunDriver(int *argc, char ***argv, Harness harness) {
    return lpc_drive(argc, argv, harness);
}
