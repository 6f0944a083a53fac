/* Every stair takes the same host code, so only the logical PC leads to the top. */
#include <lpcfuzz.h>

enum { STAIRS = 12 };

static uint8_t next[STAIRS + 1][256];

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    uint8_t stair = 0;
    for (int i = 0; i < STAIRS; i++) next[i]['a' + i] = (uint8_t)(i + 1);
    for (size_t i = 0; i < size; i++) {
        stair = next[stair][data[i]];
        LPC_STEP(1, stair, 0, 0);
    }
    if (stair == STAIRS) LPC_FINDING("at the top");
    return 0;
}
