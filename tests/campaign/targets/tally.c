/* Takes four bytes: a value, a logical PC, a number to raise, and a '!' if the guest is to fail. */
#include <lpcfuzz.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size != 4) return 0;
    LPC_SET(data[0]);
    LPC_STEP(1, data[1], 0, 0);
    LPC_MAX(data[2]);
    if (data[3] == '!') LPC_FINDING("bang");
    return 0;
}
