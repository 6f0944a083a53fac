/* Each operation is checked through another, so a fault in either shows. */
#include "vm/harness/oracle.h"

static bool sum_holds(Word a, Word b) {
    return word_equal(word_sub(word_add(a, b), b), a);
}

static bool difference_holds(Word a, Word b) {
    return word_equal(word_add(word_sub(a, b), b), a);
}

/* a * b + b = b * (a + 1) */
static bool product_holds(Word a, Word b) {
    return word_equal(word_add(word_mul(a, b), b), word_mul(b, word_add(a, word_from(1))));
}

static bool division_holds(Word a, Word b) {
    if (word_is_zero(b)) return true;
    WordDivision result = word_divide(a, b);
    return word_less(result.remainder, b) &&
           word_equal(word_add(word_mul(result.quotient, b), result.remainder), a);
}

static bool shifts_hold(Word a, uint64_t bits) {
    if (bits >= WORD_BITS) return word_is_zero(word_or(word_shl(a, bits), word_shr(a, bits)));
    Word power = {0};
    power.limb[bits / LIMB_BITS] = UINT64_C(1) << bits % LIMB_BITS;
    return word_equal(word_shl(a, bits), word_mul(a, power)) &&
           word_equal(word_shr(a, bits), word_divide(a, power).quotient);
}

/* Exactly one of the three is so. */
static bool order_holds(Word a, Word b) {
    return word_less(a, b) + word_equal(a, b) + word_less(b, a) == 1;
}

static bool law_holds(Opcode opcode, Word a, Word b) {
    switch (opcode) {
    case OP_ADD: return sum_holds(a, b);
    case OP_SUB: return difference_holds(a, b);
    case OP_MUL: return product_holds(a, b);
    case OP_DIV:
    case OP_MOD: return division_holds(a, b);
    case OP_SHL:
    case OP_SHR: return shifts_hold(a, word_saturate(b));
    case OP_EQ:
    case OP_LT: return order_holds(a, b);
    default: return true;
    }
}

ORACLE oracle_arithmetic_holds(const Program *program, uint32_t pc, Word a, Word b) {
    Opcode opcode = program->code[pc].opcode;
    if (law_holds(opcode, a, b)) return;
    ORACLE_FAIL(program, "arithmetic breaks its laws: %s at pc %u, of %s and %s",
                opcode_info[opcode].name, pc, word_format(a).digits, word_format(b).digits);
}
