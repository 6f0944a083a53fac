/* A harness that imports nothing. */
#include <stddef.h>
#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    return size && data[0] == 'x' ? -1 : 0;
}
