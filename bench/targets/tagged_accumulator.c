/* An accumulator machine with tagged values, whose input is its bytecode. An instruction is two
 * bytes: the opcode, and a register or a constant.
 *
 * The accumulator's hash is cached for the instructions that use it as a key. A table says which
 * operations leave the accumulator as it was, and so keep the cache. The bug is a wrong entry: SUB
 * of a character from a set. So it takes a set used as a key, that SUB, and another use as a key.
 * The oracle is a checksum of the hashes used, against one of hashes computed anew. */
#include <lpcfuzz.h>
#include <stdbool.h>
#include <stdlib.h>

enum { WIDTH = 2, MAX_INSTRUCTIONS = 128, REGISTERS = 4, BUCKETS = 16 };

/* An operation on two types gives the later of them. Nil counts as 0. */
enum type { NIL, BOOLEAN, CHARACTER, INTEGER, FIXED, SET, TYPE_COUNT };

// clang-format off
enum opcode {
    HALT, LOAD_NIL, LOAD_BOOLEAN, LOAD_CHARACTER, LOAD_INTEGER, TO_FIXED, TO_SET, TYPE_OF, NOT, SKIP,
    /* The rest name a register. */
    LOAD, STORE, EXCHANGE, GET, PUT, ADD, SUB, MUL, AND, OR, XOR, SHL, SHR, EQ, LT, OPCODE_COUNT
};
// clang-format on

struct value {
    enum type type;
    uint32_t bits;
};

#define WITH_NIL                                                                                   \
    [NIL][NIL] = 1, [BOOLEAN][NIL] = 1, [CHARACTER][NIL] = 1, [INTEGER][NIL] = 1,                  \
    [FIXED][NIL] = 1, [SET][NIL] = 1

/* By opcode, the accumulator's type and the register's type. */
static const bool keeps_accumulator[OPCODE_COUNT][TYPE_COUNT][TYPE_COUNT] = {
    [ADD] = {WITH_NIL}, [SUB] = {WITH_NIL, [SET][CHARACTER] = 1 /* the bug */},
    [OR] = {WITH_NIL},  [XOR] = {WITH_NIL},
    [SHL] = {WITH_NIL}, [SHR] = {WITH_NIL},
};

static bool verify(const uint8_t *code, size_t count) {
    if (count > MAX_INSTRUCTIONS) return false;
    for (size_t pc = 0; pc < count; pc++) {
        uint8_t opcode = code[pc * WIDTH], operand = code[pc * WIDTH + 1];
        if (opcode >= OPCODE_COUNT || (opcode >= LOAD && operand >= REGISTERS)) return false;
        if (opcode == SKIP && pc + 1 + operand > count) return false;
    }
    return true;
}

struct machine {
    struct value accumulator, registers[REGISTERS], buckets[BUCKETS];
    bool has_hash;
    uint32_t hash, used_hashes, true_hashes;
};

static uint32_t hash_of(struct value value) {
    return (value.bits * TYPE_COUNT + value.type) * 0x9e3779b1U;
}

static struct value *bucket(struct machine *m) {
    if (!m->has_hash) m->hash = hash_of(m->accumulator);
    m->has_hash = true;
    m->used_hashes = m->used_hashes * 31 + m->hash;
    m->true_hashes = m->true_hashes * 31 + hash_of(m->accumulator);
    return &m->buckets[(m->hash >> 24) % BUCKETS];
}

static void load(struct machine *m, enum type type, uint32_t bits) {
    m->accumulator = (struct value){type, bits};
    m->has_hash = false;
}

static void operate(struct machine *m, enum opcode opcode, struct value right, uint32_t bits) {
    enum type left = m->accumulator.type;
    LPC_TYPES(left, right.type);
    m->has_hash &= keeps_accumulator[opcode][left][right.type];
    m->accumulator = (struct value){left > right.type ? left : right.type, bits};
}

static void run(struct machine *m, const uint8_t *code, size_t count) {
    for (size_t pc = 0; pc < count; pc++) {
        uint8_t opcode = code[pc * WIDTH], operand = code[pc * WIDTH + 1];
        LPC_STEP(0, pc, opcode, 0);
        struct value *r = &m->registers[operand % REGISTERS], left = m->accumulator, right = *r;
        uint32_t a = left.bits, b = right.bits;
        // clang-format off
        switch (opcode) {
        case LOAD_NIL: load(m, NIL, 0); break;
        case LOAD_BOOLEAN: load(m, BOOLEAN, operand & 1); break;
        case LOAD_CHARACTER: load(m, CHARACTER, operand); break;
        case LOAD_INTEGER: load(m, INTEGER, operand); break;
        case TO_FIXED: load(m, FIXED, a << 16); break;
        case TO_SET: load(m, SET, 1U << a % 32); break;
        case TYPE_OF: load(m, INTEGER, left.type); break;
        case NOT: load(m, BOOLEAN, !a); break;
        case SKIP: if (a) pc += operand; break;
        case LOAD: load(m, right.type, b); break;
        case STORE: *r = left; break;
        case EXCHANGE: load(m, right.type, b); *r = left; break;
        case GET: LPC_TYPES(left.type, right.type); *r = *bucket(m); break;
        case PUT: LPC_TYPES(left.type, right.type); *bucket(m) = right; break;
        case ADD: operate(m, ADD, right, a + b); break;
        case SUB: operate(m, SUB, right, a - b); break;
        case MUL: operate(m, MUL, right, a * b); break;
        case AND: operate(m, AND, right, a & b); break;
        case OR: operate(m, OR, right, a | b); break;
        case XOR: operate(m, XOR, right, a ^ b); break;
        case SHL: operate(m, SHL, right, a << b % 32); break;
        case SHR: operate(m, SHR, right, a >> b % 32); break;
        case EQ: load(m, BOOLEAN, a == b); break;
        case LT: load(m, BOOLEAN, a < b); break;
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
    struct machine m = {0};
    run(&m, data, size / WIDTH);
    if (m.used_hashes != m.true_hashes) abort();
    return 0;
}
