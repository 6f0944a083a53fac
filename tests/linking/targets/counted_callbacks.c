/* Aborts if a run calls a comparison callback. Link it with --wrap for that callback. */
#include <stdint.h>
#include <stdlib.h>

/* NOLINTNEXTLINE(bugprone-reserved-identifier): the linker's name */
void __wrap___sanitizer_cov_trace_const_cmp8(uint64_t constant, uint64_t value) {
    (void)constant, (void)value;
    abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    return size == 12345 ? data[0] : 0;
}
