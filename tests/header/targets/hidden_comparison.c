/* The bug is behind two comparisons that only their annotations show to an engine. */
#include <lpcfuzz.h>
#include <stdlib.h>
#include <string.h>

__attribute__((noinline, no_sanitize("coverage"))) static void
fail_if_equal(const uint8_t *data, const char *secret, size_t size) {
    volatile uint8_t difference = 0;
    for (size_t i = 0; i < size; i++) difference |= data[i] ^ secret[i];
    if (!difference) abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    uint32_t number;
    if (size < 10) return 0;
    memcpy(&number, data, sizeof number);
    LPC_CMP(number, 0xc1a2f3e4);
    LPC_CMP_BYTES(data + 4, 6, "sesame", 6);
    fail_if_equal(data, "\xe4\xf3\xa2\xc1sesame", 10);
    return 0;
}
