/* A second translation unit, which must share one state, budget and map with cases.c. */
#include <lpcfuzz.h>

void set_elsewhere(unsigned value) {
    LPC_SET(value);
}

int step_elsewhere(unsigned pc) {
    return LPC_STEP(0, pc, 0, 0);
}
