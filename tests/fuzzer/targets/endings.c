/* A guest whose first byte says how it ends. A fault ends it early, and reports nothing. */
#include <lpcfuzz.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    int ending = size ? data[0] : 'r';
    LPC_STEP(0, 0, 0, 0);
    if (LPC_FAULT("alloc")) return 0;
    if (ending != 'f') LPC_ERROR();
    if (ending == 'r') LPC_REJECT();
    if (ending == 'g') LPC_FINDING("the guest failed");
    return 0;
}
