/* A stack machine whose guest reads a sound file as a stream, in 42 guards.
 * The bug is in the instruction that plays it. */
#include <lpcfuzz.h>
#include <stdlib.h>

#include "dispatch.h"

#define OPCODES(X) X(PUSH) X(READ) X(DUP) X(ADD) X(MUL) X(XOR) X(AND) X(EQ) X(LT) X(VERIFY) X(PLAY)
enum opcode { OPCODES(ENUMERATOR) };
enum { STACK_SIZE = 8 };

#define IS(value) PUSH, value, EQ, VERIFY
#define BYTE(value) READ, 1, IS(value)
#define SHORT(value) READ, 2, IS(value)
#define LONG(value) READ, 4, IS(value)
#define BELOW(width, limit) READ, width, PUSH, limit, LT, VERIFY
#define FLAGS(mask, value) READ, 1, PUSH, mask, AND, IS(value)
/* The next field repeats this one, after a calculation. */
#define DERIVED(width, opcode, operand) READ, width, PUSH, operand, opcode, READ, width, EQ, VERIFY

// clang-format off
static const uint32_t guest[] = {
    /* container */
    BYTE('F'), BYTE('O'), BYTE('R'), BYTE('M'), BELOW(4, 0x100000), LONG(0x41494643),
    /* version */
    BYTE('F'), BYTE('V'), BYTE('E'), BYTE('R'), LONG(4), LONG(0xa2805140),
    /* format: channels and frame size, sample size, rate, codec */
    LONG(0x434f4d4d), LONG(22),
    PUSH, 0, READ, 1, LT, VERIFY, DERIVED(1, MUL, 2), SHORT(16), SHORT(0x400e), SHORT(44100),
    BYTE('s'), BYTE('o'), BYTE('w'), BYTE('t'),
    /* instrument: base note, detune, range of notes and of velocities, loop */
    LONG(0x494e5354), BYTE(60), FLAGS(0xc0, 0x40), DERIVED(1, ADD, 24),
    READ, 1, READ, 1, ADD, IS(128), FLAGS(0x0f, 0x02), DERIVED(2, ADD, 1000),
    /* samples: a length and its complement, a square block, a marker */
    BYTE('S'), BYTE('S'), BYTE('N'), BYTE('D'), DERIVED(2, XOR, 0xffff),
    READ, 1, DUP, MUL, IS(144), BELOW(2, 512), READ, 2, PUSH, 0x1234, XOR, IS(0xbeef),
    READ, 1, PUSH, 3, MUL, PUSH, 7, ADD, IS(256), SHORT(0xfff1), BYTE(0x80), LONG(0x454e4421),
    PLAY,
};
// clang-format on

static inline enum opcode fetch(size_t *pc, size_t height) {
    LPC_STEP(0, *pc, guest[*pc], height);
    return guest[(*pc)++];
}

#define FETCH() fetch(&pc, top - stack)

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    uint32_t stack[STACK_SIZE] = {0}, *top = stack;
    const uint8_t *end = data + size;
    size_t pc = 0;
    // clang-format off
    START;
    at_PUSH: *++top = guest[pc++]; NEXT;
    at_READ:
        *++top = 0;
        for (uint32_t width = guest[pc++]; width > 0; width--) {
            if (data == end) return 0;
            *top = *top << 8 | *data++;
        }
        NEXT;
    at_DUP: top++, *top = top[-1]; NEXT;
    at_ADD: top--, *top += top[1]; NEXT;
    at_MUL: top--, *top *= top[1]; NEXT;
    at_XOR: top--, *top ^= top[1]; NEXT;
    at_AND: top--, *top &= top[1]; NEXT;
    at_EQ: top--, *top = *top == top[1]; NEXT;
    at_LT: top--, *top = *top < top[1]; NEXT;
    at_VERIFY:
        if (!*top--) return 0;
        NEXT;
    at_PLAY: abort();
    // clang-format on
}
