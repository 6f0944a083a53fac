/* Accepts only the empty program. */
#include "machine.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
if (size) return -1;
    run_program(data, size);
    return 0;
}
