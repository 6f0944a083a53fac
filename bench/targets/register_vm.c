/* A register machine whose guest validates a firmware image's header, in 44 guards.
 * The bug is in the instruction that installs the image. */
#include <lpcfuzz.h>
#include <stdlib.h>

#include "dispatch.h"

#define OPCODES(X)                                                                                 \
    X(HALT) X(CONST) X(LOAD) X(ADD) X(SUB) X(XOR) X(AND) X(SKIP_EQ) X(SKIP_LT) X(INSTALL)
enum opcode { OPCODES(ENUMERATOR) };
enum { R0, R1, R2, REGISTERS };

struct instruction {
    uint8_t opcode, a, b;
    uint32_t immediate;
};

// clang-format off
#define FIELD(r, offset, width) {LOAD, r, width, offset}
#define REQUIRE(skip, a, b) {skip, a, b, 0}, {HALT, 0, 0, 0}
#define R0_IS(value) {CONST, R1, 0, value}, REQUIRE(SKIP_EQ, R0, R1)
#define EQUAL(offset, width, value) FIELD(R0, offset, width), R0_IS(value)
#define BELOW(offset, width, limit) \
    FIELD(R0, offset, width), {CONST, R1, 0, limit}, REQUIRE(SKIP_LT, R0, R1)
#define ABOVE(offset, width, limit) \
    FIELD(R0, offset, width), {CONST, R1, 0, limit}, REQUIRE(SKIP_LT, R1, R0)
#define MASKED(offset, width, mask, value) \
    FIELD(R0, offset, width), {CONST, R2, 0, mask}, {AND, R0, R2, 0}, R0_IS(value)
#define COMBINED(opcode, first, second, width, value) \
    FIELD(R0, first, width), FIELD(R2, second, width), {opcode, R0, R2, 0}, R0_IS(value)

static const struct instruction guest[] = {
    /* identity */
    EQUAL(0, 1, 0x7f), EQUAL(1, 1, 'F'), EQUAL(2, 1, 'W'), EQUAL(3, 1, 'I'),
    EQUAL(4, 2, 0x0203), EQUAL(6, 2, 88), EQUAL(8, 4, 0x96f3b83d),
    MASKED(12, 1, 0xf0, 0xa0), MASKED(13, 1, 0x0f, 0x05), COMBINED(XOR, 14, 15, 1, 0xff),
    /* board */
    EQUAL(16, 2, 0x1d50), EQUAL(18, 2, 0x6089), ABOVE(20, 1, 2), BELOW(20, 1, 7),
    EQUAL(21, 1, 'r'), EQUAL(22, 1, 'v'), EQUAL(23, 1, 32), EQUAL(24, 4, 48000000),
    /* code segment */
    EQUAL(28, 1, 1), MASKED(29, 1, 0x07, 0x05), EQUAL(30, 2, 512), EQUAL(32, 4, 0x08004000),
    COMBINED(SUB, 36, 32, 4, 0x1c000), ABOVE(40, 4, 0x08004000), BELOW(40, 4, 0x08020000),
    MASKED(40, 4, 3, 1),
    /* data segment */
    EQUAL(44, 1, 2), MASKED(45, 1, 0x07, 0x06), COMBINED(ADD, 46, 30, 2, 768),
    EQUAL(48, 4, 0x20000000), ABOVE(52, 2, 1023), BELOW(52, 2, 8193),
    COMBINED(ADD, 54, 55, 1, 200),
    /* signature */
    EQUAL(56, 1, 'S'), EQUAL(57, 1, 'I'), EQUAL(58, 1, 'G'), EQUAL(59, 1, 0x22),
    EQUAL(60, 2, 64), EQUAL(62, 2, 0x6907), EQUAL(64, 4, 0x00010001),
    COMBINED(XOR, 68, 70, 2, 0x5aa5), EQUAL(72, 4, 0xc001d00d), EQUAL(76, 1, '\r'),
    EQUAL(77, 1, '\n'),
    {INSTALL, 0, 0, 0},
};
// clang-format on

static uint32_t little_endian(const uint8_t *bytes, size_t width) {
    uint32_t value = 0;
    while (width--) value = value << 8 | bytes[width];
    return value;
}

static inline enum opcode fetch(size_t *pc, struct instruction *in) {
    *in = guest[*pc];
    LPC_STEP(0, *pc, in->opcode, 0);
    ++*pc;
    return in->opcode;
}

#define FETCH() fetch(&pc, &in)

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    uint32_t r[REGISTERS] = {0};
    struct instruction in;
    size_t pc = 0;
    // clang-format off
    START;
    at_HALT: return 0;
    at_CONST: r[in.a] = in.immediate; NEXT;
    at_LOAD:
        if (in.immediate + in.b > size) return 0;
        r[in.a] = little_endian(data + in.immediate, in.b);
        NEXT;
    at_ADD: r[in.a] += r[in.b]; NEXT;
    at_SUB: r[in.a] -= r[in.b]; NEXT;
    at_XOR: r[in.a] ^= r[in.b]; NEXT;
    at_AND: r[in.a] &= r[in.b]; NEXT;
    at_SKIP_EQ: pc += r[in.a] == r[in.b]; NEXT;
    at_SKIP_LT: pc += r[in.a] < r[in.b]; NEXT;
    at_INSTALL: abort();
    // clang-format on
}
