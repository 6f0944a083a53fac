/* The height holds data. */
#include <lpcfuzz.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    LPC_STEP(0, 0, 0, lpc_unit_id(data, size));
    return 0;
}
