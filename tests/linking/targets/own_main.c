#include "gates.h"

int LLVMFuzzerRunDriver(int *argc, char ***argv, int (*harness)(const uint8_t *, size_t));

static int harness(const uint8_t *data, size_t size) {
    pass_gates(data, size);
    return 0;
}

int main(int argc, char **argv) {
    return LLVMFuzzerRunDriver(&argc, &argv, harness);
}
