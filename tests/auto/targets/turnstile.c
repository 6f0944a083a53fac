/* A state machine in a table, with no annotation. Every state takes the same edges. */
#include <stdint.h>
#include <stdlib.h>

enum { STATES = 12 };

static uint8_t transitions[STATES + 1][256];

__attribute__((constructor)) static void fill_table(void) {
    for (int state = 1; state < STATES; state++)
        transitions[state][(uint8_t)(state * 37)] = state + 1;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    uint8_t state = 1;
    for (size_t i = 0; i < size; i++) {
        state = transitions[state][data[i]];
        if (state == 0) state = 1;
        if (state == STATES) abort();
    }
    return 0;
}
