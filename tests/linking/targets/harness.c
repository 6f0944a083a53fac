#include "gates.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    pass_gates(data, size);
    return 0;
}
