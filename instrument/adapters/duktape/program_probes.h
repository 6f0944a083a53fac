/* The probes that only a program needs: assertions, faults and types. probes.h includes this. */
#pragma once

/* Duktape's own would abort without a word. */
#undef NDEBUG
#include <assert.h>
#undef DUK_ASSERT
#undef DUK_ASSERT_EXPR
#define DUK_ASSERT assert
#define DUK_ASSERT_EXPR assert

/* Duktape tries a request again after each of ten collections, so one fault stands for all the
 * tries. Its caller sees what it would have seen: an emergency collection, and then NULL. */
#define MAY_REFUSE(heap, size)                                                                     \
    if ((size) > 0 && FAULT("alloc"))                                                              \
    return duk_heap_mark_and_sweep(heap, DUK_MS_FLAG_EMERGENCY), NULL

/* Registers are allotted like a stack, so the one that an instruction writes is its height. In a
 * jump, those bits are part of the offset. */
#define HEIGHT(ins) (DUK_DEC_A(ins) * (DUK_DEC_OP(ins) != DUK_OP_JUMP))

/* LPC_STEP is in the loop itself, so that the frames of a re-entry are all the interpreter's. */
#define STEP()                                                                                     \
    do {                                                                                           \
        duk_hcompfunc *running = (duk_hcompfunc *)DUK_ACT_GET_FUNC(thr->callstack_curr);           \
        uint32_t at = curr_pc - 1 - DUK_HCOMPFUNC_GET_CODE_BASE(thr->heap, running);               \
        on_program_step(LPC_STEP(0, at, DUK_DEC_OP(ins), HEIGHT(ins)), running->unit, at);         \
        probe_types(ins, thr->valstack_bottom, consts);                                            \
    } while (0)

/* Duktape has thirty classes of object; these are the ones that its instructions tell apart. */
PROBE unsigned type_of(duk_tval *value) {
    enum { PLAIN = 16, FUNCTION, ARRAY, BUFFER, PROXY };
    if (DUK_TVAL_IS_NUMBER(value)) return 0;
    if (!DUK_TVAL_IS_OBJECT(value)) return DUK_TVAL_GET_TAG(value);
    duk_hobject *object = DUK_TVAL_GET_OBJECT(value);
    if (DUK_HOBJECT_IS_PROXY(object)) return PROXY;
    if (DUK_HOBJECT_IS_CALLABLE(object)) return FUNCTION;
    if (DUK_HOBJECT_IS_BUFOBJ(object)) return BUFFER;
    return DUK_HOBJECT_HAS_EXOTIC_ARRAY(object) ? ARRAY : PLAIN;
}

PROBE void probe_types(duk_instr_t ins, duk_tval *registers, duk_tval *constants) {
    duk_tval *first, *second = NULL;
    duk_tval *b_among = ins & DUK_BC_REGCONST_B ? constants : registers;
    duk_tval *c_among = ins & DUK_BC_REGCONST_C ? constants : registers;
    switch (DUK_DEC_OP(ins)) {
    case DUK_OP_EQ_RR ... DUK_OP_LE_CC:
    case DUK_OP_ADD_RR ... DUK_OP_GETPROP_CC:
    case DUK_OP_GETPROPC_RR ... DUK_OP_GETPROPC_CC:
        first = b_among + DUK_DEC_B(ins), second = c_among + DUK_DEC_C(ins);
        break;
    case DUK_OP_PUTPROP_RR ... DUK_OP_PUTPROP_CC:
        first = registers + DUK_DEC_A(ins), second = b_among + DUK_DEC_B(ins);
        break;
    case DUK_OP_BNOT ... DUK_OP_UNP:
    case DUK_OP_CALL0 ... DUK_OP_CALL7: first = registers + DUK_DEC_BC(ins); break;
    default: return;
    }
    LPC_TYPES(type_of(first), second ? type_of(second) : 0);
}
