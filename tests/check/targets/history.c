/* One site reports something of the input before. */
#include "machine.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static size_t last_size;
    LPC_SET(last_size);
    last_size = size;
    run_program(data, size);
    return 0;
}
