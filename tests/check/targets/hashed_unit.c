/* The unit is a hash of the code. */
#define UNIT lpc_unit_id(code, size)
#include "machine.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {

    run_program(data, size);
    return 0;
}
