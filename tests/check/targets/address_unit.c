/* The unit is an address. */
static const char function[1];
#define UNIT function
#include "machine.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {

    run_program(data, size);
    return 0;
}
