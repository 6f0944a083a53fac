/* A machine whose program is the input. A target may define UNIT and PC before including this. */
#include <lpcfuzz.h>

#ifndef UNIT
#define UNIT 0
#endif
#ifndef PC
#define PC pc
#endif

static void run_program(const uint8_t *code, size_t size) {
    unsigned height = 0;
    for (size_t pc = 0; pc < size; pc++) {
        unsigned opcode = code[pc] % 4;
        if (LPC_STEP(UNIT, PC, opcode, height)) return;
        if (opcode == 1) height++;
        if (opcode == 2 && height) height--;
        if (opcode == 3) pc++;
    }
}
