/* The pc is an address. */
static const char start[4096];
#define PC (start + pc)
#include "machine.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {

    run_program(data, size);
    return 0;
}
