/* A bug behind eight ordinary branches, and a careless annotation that finds every input new.
 * Choose it with -DNOISY_SET, -DNOISY_PC or -DNOISY_HEIGHT. */
#include <lpcfuzz.h>
#include <stdlib.h>

/* Volatile, or the compiler would merge the branches. */
static volatile int matched;

static void annotate(const uint8_t *data, size_t size) {
    uint64_t hash = 14695981039346656037U;
    for (size_t i = 0; i < size; i++) hash = (hash ^ data[i]) * 1099511628211;
#if defined NOISY_SET
    LPC_SET(hash);
#elif defined NOISY_PC
    LPC_STEP(0, hash, 0, 0);
#elif defined NOISY_HEIGHT
    /* As if each instruction pushed its operand's worth of slots, and nothing popped them. */
    uint64_t height = 0;
    for (size_t i = 0; i < size; i++) {
        height += data[i];
        LPC_STEP(0, i % 16, 0, height);
    }
#endif
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    annotate(data, size);
    if (size < 8 || data[0] != 'n') return 0;
    matched = 1;
    if (data[1] != 'o') return 0;
    matched = 2;
    if (data[2] != 'i') return 0;
    matched = 3;
    if (data[3] != 's') return 0;
    matched = 4;
    if (data[4] != 'e') return 0;
    matched = 5;
    if (data[5] != 'b') return 0;
    matched = 6;
    if (data[6] != 'u') return 0;
    matched = 7;
    if (data[7] != 'g') return 0;
    abort();
}
