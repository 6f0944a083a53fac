/* A verified stack machine whose input is its bytecode: an opcode byte, and for some an operand.
 *
 * The stack is in segments, with a guard word after each. The bug is a stale pointer: TUCK advances
 * the cached pointer to the top as if the stack were in one piece, and INC writes through it. So it
 * takes TUCK and then INC, at the one height where TUCK begins a new segment. */
#include <lpcfuzz.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_CODE = 256, SEGMENT = 24, SEGMENTS = 2, MAX_HEIGHT = SEGMENTS * SEGMENT, LOCALS = 8 };
enum { GUARD = 0x5afe57ac };

/* Name, bytes of operand, pops, pushes. */
// clang-format off
#define OPCODES(X)                                                           \
    X(STOP, 0, 0, 0)  X(PUSH, 1, 0, 1) X(ZERO, 0, 0, 1) X(ONE, 0, 0, 1)      \
    X(GET, 1, 0, 1)   X(SET, 1, 1, 0)  X(JZ, 1, 1, 0)   X(JNZ, 1, 1, 0)      \
    X(DUP, 0, 1, 2)   X(DROP, 0, 1, 0) X(SWAP, 0, 2, 2) X(OVER, 0, 2, 3)     \
    X(ROT, 0, 3, 3)   X(NIP, 0, 2, 1)  X(TUCK, 0, 2, 3) X(SELECT, 0, 3, 1)   \
    X(ADD, 0, 2, 1)   X(SUB, 0, 2, 1)  X(MUL, 0, 2, 1)  X(DIV, 0, 2, 1)      \
    X(AND, 0, 2, 1)   X(OR, 0, 2, 1)   X(XOR, 0, 2, 1)  X(SHL, 0, 2, 1)      \
    X(SHR, 0, 2, 1)   X(EQ, 0, 2, 1)   X(LT, 0, 2, 1)   X(MIN, 0, 2, 1)      \
    X(NEG, 0, 1, 1)   X(NOT, 0, 1, 1)  X(INC, 0, 1, 1)  X(DEC, 0, 1, 1)
// clang-format on

#define ENUMERATOR(name, operand, pops, pushes) name,
#define SHAPE(name, operand, pops, pushes) {1 + (operand), pops, pushes},

enum opcode { OPCODES(ENUMERATOR) OPCODE_COUNT };

static const struct shape { uint8_t size, pops, pushes; } shapes[] = {OPCODES(SHAPE)};

enum { UNREACHED = -1 };

static bool reach(int8_t *heights, size_t pc, int height) {
    if (heights[pc] == UNREACHED) heights[pc] = (int8_t)height;
    return heights[pc] == height;
}

/* Jumps only go forward, so one pass sees every way into an instruction before it is judged. */
static bool verify(const uint8_t *code, size_t size) {
    if (size > MAX_CODE) return false;
    int8_t heights[MAX_CODE + 1];
    memset(heights, UNREACHED, sizeof heights);
    heights[0] = 0;
    for (size_t pc = 0; pc < size; pc++) {
        if (heights[pc] == UNREACHED || code[pc] == STOP) continue;
        if (code[pc] >= OPCODE_COUNT) return false;
        struct shape shape = shapes[code[pc]];
        size_t next = pc + shape.size;
        int height = heights[pc] - shape.pops + shape.pushes;
        if (next > size || heights[pc] < shape.pops || height > MAX_HEIGHT) return false;
        if (!reach(heights, next, height)) return false;
        if (code[pc] != JZ && code[pc] != JNZ) continue;
        size_t target = next + code[pc + 1];
        if (target > size || !reach(heights, target, height)) return false;
    }
    return true;
}

struct machine {
    uint32_t stack[SEGMENTS * (SEGMENT + 1)], locals[LOCALS];
    uint32_t *top;
    size_t height;
};

static uint32_t *slot(struct machine *m, size_t index) {
    return &m->stack[index + index / SEGMENT];
}

static uint32_t *guard(struct machine *m, size_t segment) {
    return &m->stack[segment * (SEGMENT + 1) + SEGMENT];
}

static void push(struct machine *m, uint32_t value) {
    m->top = slot(m, m->height++);
    *m->top = value;
}

/* An empty stack has no top, so any slot will do for it. */
static uint32_t pop(struct machine *m) {
    m->height--;
    m->top = slot(m, (m->height + MAX_HEIGHT - 1) % MAX_HEIGHT);
    return *slot(m, m->height);
}

static void tuck(struct machine *m) {
    uint32_t *under = slot(m, m->height - 2), *over = slot(m, m->height - 1), value = *over;
    *over = *under;
    *under = *slot(m, m->height++) = value;
    m->top = over + 1; /* the bug */
}

static void run(struct machine *m, const uint8_t *code, size_t size) {
    for (size_t pc = 0; pc < size;) {
        enum opcode opcode = code[pc];
        LPC_STEP(0, pc, opcode, m->height);
        pc += shapes[opcode].size;
        uint32_t operand = code[pc - 1], a, b, c;
#define BINARY(result) b = pop(m), a = pop(m), push(m, result)
        // clang-format off
        switch (opcode) {
        case PUSH: push(m, operand); break;
        case ZERO: push(m, 0); break;
        case ONE: push(m, 1); break;
        case GET: push(m, m->locals[operand % LOCALS]); break;
        case SET: m->locals[operand % LOCALS] = pop(m); break;
        case JZ: if (!pop(m)) pc += operand; break;
        case JNZ: if (pop(m)) pc += operand; break;
        case DUP: a = pop(m); push(m, a); push(m, a); break;
        case DROP: pop(m); break;
        case SWAP: BINARY(b); push(m, a); break;
        case OVER: BINARY(a); push(m, b); push(m, a); break;
        case ROT: c = pop(m); BINARY(b); push(m, c); push(m, a); break;
        case NIP: BINARY(b); break;
        case TUCK: tuck(m); break;
        case SELECT: c = pop(m); BINARY(c ? a : b); break;
        case ADD: BINARY(a + b); break;
        case SUB: BINARY(a - b); break;
        case MUL: BINARY(a * b); break;
        case DIV: BINARY(b ? a / b : 0); break;
        case AND: BINARY(a & b); break;
        case OR: BINARY(a | b); break;
        case XOR: BINARY(a ^ b); break;
        case SHL: BINARY(a << b % 32); break;
        case SHR: BINARY(a >> b % 32); break;
        case EQ: BINARY(a == b); break;
        case LT: BINARY(a < b); break;
        case MIN: BINARY(a < b ? a : b); break;
        case NEG: push(m, -pop(m)); break;
        case NOT: push(m, ~pop(m)); break;
        case INC: ++*m->top; break;
        case DEC: push(m, pop(m) - 1); break;
        default: return;
        }
        // clang-format on
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (!verify(data, size)) {
        LPC_REJECT();
        return 0;
    }
    struct machine m = {0};
    for (size_t i = 0; i < SEGMENTS; i++) *guard(&m, i) = GUARD;
    run(&m, data, size);
    for (size_t i = 0; i < SEGMENTS; i++)
        if (*guard(&m, i) != GUARD) abort();
    return 0;
}
