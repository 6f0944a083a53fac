/* A combination lock whose host code is the same in every state: only the logical PC shows
 * progress. It rejects the empty input. */
#include <lpcfuzz.h>

enum { STATES = 24 };

static uint8_t next[STATES + 1][256];

__attribute__((constructor)) static void set_combination(void) {
    for (int state = 0; state < STATES; state++) next[state][(state * 73 + 19) % 256] = state + 1;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size == 0) LPC_REJECT();
    uint8_t state = 0;
    for (size_t i = 0; i < size; i++) {
        state = next[state][data[i]];
        LPC_STEP(7, state, 0, 0);
    }
    if (state * state % 251 == STATES * STATES % 251) LPC_FINDING("the lock is open");
    return 0;
}
