/* Every input runs until the step budget is spent. */
#include "machine.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    while (!LPC_STEP(1, 0, 0, 0)) continue;
    run_program(data, size);
    return 0;
}
