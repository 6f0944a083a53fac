/* One site reports a hash of the input. */
#include "machine.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    LPC_SET(lpc_unit_id(data, size));
    run_program(data, size);
    return 0;
}
