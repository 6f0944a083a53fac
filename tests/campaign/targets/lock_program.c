/* A lock on standard input whose progress only the logical PC shows. */
#include <lpcfuzz.h>
#include <stdio.h>

enum { STATES = 5 };

static const char next[STATES + 1][4] = {{0, 1}, {0, 0, 0, 2}, {0, 0, 3}, {0, 4}, {0, 0, 0, 5}};

int main(void) {
    char state = 0;
    for (int byte; (byte = getchar()) != EOF;) {
        state = next[(int)state][byte % 4];
        LPC_STEP(1, state, 0, 0);
        LPC_MAX(state);
    }
    if (state == STATES) LPC_FINDING("the lock is open");
    return state;
}
