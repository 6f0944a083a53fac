/* Each `+` allocates fifty times, and each `!` once. Only a failure of the latter is mishandled.
 * All allocations have one context, so only their numbers tell them apart. */
#include <lpcfuzz.h>
#include <stddef.h>
#include <stdint.h>

__attribute__((noinline)) static void crash(void) {
    __builtin_trap();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    for (size_t at = 0; at < size; at++)
        for (volatile int left = data[at] == '+' ? 50 : data[at] == '!'; left; left--)
            if (LPC_FAULT("gc") && data[at] == '!') crash();
    return 0;
}
