/* Aborts on "A" and, unless FIXED, on "B". */
#include <stdint.h>
#include <stdlib.h>

__attribute__((noinline)) static void fail_on(uint8_t byte, uint8_t bad) {
    if (byte == bad) abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size == 0) return 0;
    fail_on(data[0], 'A');
#ifndef FIXED
    if (data[0] == 'B') __builtin_trap();
#endif
    return 0;
}
