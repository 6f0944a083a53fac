/* A lock that edges cannot open, since every turn of it takes the same path. */
#include <lpcfuzz.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    unsigned depth = 0, open = 1;
    for (size_t i = 0; i < size; i++) {
        open &= !((data[i] * 37 + i * 11) % 61);
        depth += open;
    }
    LPC_MAX(depth);
    if (depth >= 12) LPC_FINDING("the lock is open");
    return 0;
}
