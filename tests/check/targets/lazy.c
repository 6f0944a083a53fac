/* Healthy, but builds a table when it first needs it. */
#include "machine.h"

static volatile int ready;

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size && !ready) ready = 1;
    run_program(data, size);
    return 0;
}
