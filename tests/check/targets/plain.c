/* Has no annotation. */
#include <stddef.h>
#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    return size > 100000 && data[0] ? -1 : 0;
}
