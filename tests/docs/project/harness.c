#include "vm.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    vm_run(data, size);
    return 0;
}
