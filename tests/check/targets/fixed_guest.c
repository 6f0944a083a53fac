/* Healthy: a fixed guest with many functions, of which each input calls one. */
#include <lpcfuzz.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (!size) return -1;
    uint8_t function = data[0] % 64;
    lpc_word unit = lpc_unit_id(&function, sizeof function);
    for (size_t pc = 0; pc < size && pc < 8; pc++) LPC_STEP(unit, pc, 0, 0);
    return 0;
}
