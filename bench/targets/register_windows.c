/* A register machine with calls, whose input is its bytecode. An instruction is four bytes: the
 * opcode, registers A and B (four bits each), register C, and a constant K.
 *
 * A function sees 16 registers, a window on a ring. A call slides the window up by A. The bug is a
 * missing wrap: MULW writes its two words side by side. So it takes MULW in the one window that
 * begins at the ring's last register, and then the high word lands on a guard. */
#include <lpcfuzz.h>
#include <stdbool.h>
#include <stdlib.h>

enum { WIDTH = 4, MAX_INSTRUCTIONS = 128, WINDOW = 16, RING = 128, MEMORY = 64, MAX_STEPS = 256 };
enum { GUARD = 0x5afe57ac };

// clang-format off
enum opcode {
    HALT, CALL, RET, JMP, JZ, JLT, CONST, HIGH, MOVE, SWAP, LOAD, STORE, ADD, ADDK, SUB, MUL, MULW,
    DIV, MOD, AND, OR, XOR, SHL, SHR, NEG, NOT, EQ, LT, OPCODE_COUNT
};
// clang-format on

struct instruction {
    uint8_t opcode, a, b, c, k;
};

static struct instruction decode(const uint8_t *code, size_t pc) {
    const uint8_t *bytes = code + pc * WIDTH;
    return (struct instruction){bytes[0], bytes[1] % WINDOW, bytes[1] / WINDOW, bytes[2] % WINDOW,
                                bytes[3]};
}

/* Calls and jumps skip K instructions forward. So nothing recurses, and a program has at most as
 * many frames as instructions. */
static bool verify(const uint8_t *code, size_t count) {
    if (count > MAX_INSTRUCTIONS) return false;
    for (size_t pc = 0; pc < count; pc++) {
        struct instruction in = decode(code, pc);
        switch (in.opcode) {
        case CALL:
        case JMP:
        case JZ:
        case JLT:
            if (pc + 1 + in.k > count) return false;
            break;
        case LOAD:
        case STORE:
            if (in.k >= MEMORY) return false;
            break;
        default:
            if (in.opcode >= OPCODE_COUNT) return false;
        }
    }
    return true;
}

/* Once the ring has wrapped, a new window covers an old one. So a call saves what it covers. */
struct frame {
    size_t return_pc, base;
    uint32_t covered[WINDOW];
};

struct machine {
    uint32_t ring[RING + 1]; /* the last word is the guard */
    uint32_t memory[MEMORY];
    size_t pc, base, depth;
};

static uint32_t *reg(struct machine *m, size_t number) {
    return &m->ring[(m->base + number) % RING];
}

static void call(struct machine *m, struct frame *frame, struct instruction in) {
    frame->return_pc = m->pc;
    frame->base = m->base;
    for (size_t i = 0; i < WINDOW; i++) frame->covered[i] = *reg(m, WINDOW + i);
    m->base += in.a;
    m->pc += in.k;
}

static void return_from(struct machine *m, const struct frame *frame) {
    m->pc = frame->return_pc;
    m->base = frame->base;
    for (size_t i = 0; i < WINDOW; i++) *reg(m, WINDOW + i) = frame->covered[i];
}

/* The product goes to registers 0 and 1. */
static void multiply_wide(struct machine *m, uint64_t b, uint64_t c) {
    uint32_t *pair = reg(m, 0);
    pair[0] = (uint32_t)(b * c);
    pair[1] = (uint32_t)(b * c >> 32); /* the bug */
}

static void run(struct machine *m, const uint8_t *code, size_t count) {
    struct frame frames[MAX_INSTRUCTIONS];
    for (int steps = 0; steps < MAX_STEPS && m->pc < count; steps++) {
        struct instruction in = decode(code, m->pc);
        LPC_STEP(0, m->pc, in.opcode, m->base);
        m->pc++;
        uint32_t *a = reg(m, in.a), b = *reg(m, in.b), c = *reg(m, in.c);
        // clang-format off
        switch (in.opcode) {
        case CALL: call(m, &frames[m->depth++], in); break;
        case RET:
            if (!m->depth) return;
            return_from(m, &frames[--m->depth]);
            break;
        case JMP: m->pc += in.k; break;
        case JZ: if (!b) m->pc += in.k; break;
        case JLT: if (b < c) m->pc += in.k; break;
        case CONST: *a = in.k; break;
        case HIGH: *a = *a << 8 | in.k; break;
        case MOVE: *a = b; break;
        case SWAP: *reg(m, in.b) = *a; *a = b; break;
        case LOAD: *a = m->memory[in.k]; break;
        case STORE: m->memory[in.k] = *a; break;
        case ADD: *a = b + c; break;
        case ADDK: *a = b + in.k; break;
        case SUB: *a = b - c; break;
        case MUL: *a = b * c; break;
        case MULW: multiply_wide(m, b, c); break;
        case DIV: *a = c ? b / c : 0; break;
        case MOD: *a = c ? b % c : 0; break;
        case AND: *a = b & c; break;
        case OR: *a = b | c; break;
        case XOR: *a = b ^ c; break;
        case SHL: *a = b << c % 32; break;
        case SHR: *a = b >> c % 32; break;
        case NEG: *a = -b; break;
        case NOT: *a = ~b; break;
        case EQ: *a = b == c; break;
        case LT: *a = b < c; break;
        default: return;
        }
        // clang-format on
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (!verify(data, size / WIDTH)) {
        LPC_REJECT();
        return 0;
    }
    struct machine m = {.ring[RING] = GUARD};
    run(&m, data, size / WIDTH);
    if (m.ring[RING] != GUARD) abort();
    return 0;
}
