/* Rejects every program but the empty one. */
#include "machine.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    run_program(data, size);
    return size ? -1 : 0;
}
