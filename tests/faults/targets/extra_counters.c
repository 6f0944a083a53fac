/* Marks the first byte without a branch, and refuses the upper half of its values. */
#include <stddef.h>
#include <stdint.h>

__attribute__((used, section("__libfuzzer_extra_counters"))) static volatile uint8_t seen[256];

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (!size) return 0;
    seen[data[0]] = 1;
    return -(data[0] >> 7);
}
