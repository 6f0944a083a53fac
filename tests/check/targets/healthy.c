/* The input is the program. One site has a byte's worth of values, and one is out of reach. */
#include "machine.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size) LPC_SET(data[0]);
    if (size > 100000) LPC_MAX(size);
    if (size > 200000) LPC_FINDING_AT(size, "too long");
    run_program(data, size);
    return 0;
}
