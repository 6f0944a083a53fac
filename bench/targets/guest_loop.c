/* A stack machine that runs STEPS instructions of an endless guest, whatever the input, and has no
 * bug. Against a build with -DBARE, it shows what LPC_STEP costs. */
#include <lpcfuzz.h>

#ifndef STEPS
#define STEPS 100000
#endif

enum opcode { PUSH, DUP, ADD, MUL, XOR, SHIFT, JUMP };

/* Not static or const, or the compiler could specialize the loop for this guest. */
struct instruction {
    enum opcode opcode;
    uint32_t operand;
} guest[] = {
    {PUSH, 1664525}, {MUL, 0}, {PUSH, 1013904223}, {ADD, 0},   {DUP, 0}, {SHIFT, 13}, {XOR, 0},
    {DUP, 0},        {DUP, 0}, {MUL, 0},           {SHIFT, 7}, {ADD, 0}, {JUMP, 0},
};

static volatile uint32_t result;

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    uint32_t stack[4] = {size ? data[0] : 0}, *top = stack;
    size_t pc = 0;
    for (long step = 0; step < STEPS; step++) {
        struct instruction in = guest[pc];
#ifndef BARE
        if (LPC_STEP(0, pc, in.opcode, top - stack)) break;
#endif
        pc++;
        switch (in.opcode) {
        case PUSH: *++top = in.operand; break;
        case DUP: top++, *top = top[-1]; break;
        case ADD: top--, *top += top[1]; break;
        case MUL: top--, *top *= top[1]; break;
        case XOR: top--, *top ^= top[1]; break;
        case SHIFT: *top >>= in.operand; break;
        case JUMP: pc = in.operand; break;
        }
    }
    result = *top;
    return 0;
}
