/* Turns Duktape's internals into the events of events.h. duktape.c includes this, and annotate.sh
 * inserts the calls. */
#pragma once

#include "events.h"
#include "faults.h"

/* Inlined, a probe would be traced with its caller. */
#define PROBE static UNTRACED __attribute__((noinline))

enum { MOST_KEYS_COMPARED = 64 };

PROBE void probe_compiled(duk_compiler_func *source, duk_hcompfunc *function,
                          const duk_compiler_instr *code, size_t count) {
    const char *name = source->h_name ? (const char *)DUK_HSTRING_GET_DATA(source->h_name) : "";
    function->unit = on_function(name, count);
    for (uint32_t pc = 0; pc < count; pc++) {
        unsigned opcode = DUK_DEC_OP(code[pc].ins);
        bool is_branch = opcode >= DUK_OP_IFTRUE_R && opcode <= DUK_OP_IFFALSE_C;
        on_instruction((Place){function->unit, pc}, code[pc].line,
                       is_branch || opcode == DUK_OP_NEXTENUM);
    }
}

UNTRACED void probe_describe_opcodes(void) {
    static const char *const names[] = {
#include "opcode_names.h"
    };
    for (size_t opcode = 0; opcode < sizeof names / sizeof *names; opcode++)
        lpc_describe_opcode(opcode, names[opcode]);
}

#ifdef FIXED_GUEST

#define STEP() probe_step(thr, curr_pc - 1)
#define MAY_REFUSE(heap, size)

PROBE void probe_step(duk_hthread *thread, const duk_instr_t *instruction) {
    duk_hcompfunc *function = (duk_hcompfunc *)DUK_ACT_GET_FUNC(thread->callstack_curr);
    on_step(function->unit, instruction - DUK_HCOMPFUNC_GET_CODE_BASE(thread->heap, function),
            DUK_DEC_OP(*instruction), thread->callstack_top);
}

#else
#include "program_probes.h"
#endif

UNTRACED size_t probe_callers(duk_context *ctx, Place *places, size_t most) {
    size_t count = 0;
    for (duk_activation *call = ctx->callstack_curr; call && count < most; call = call->parent) {
        duk_hobject *function = DUK_ACT_GET_FUNC(call);
        if (!function || !DUK_HOBJECT_IS_COMPFUNC(function)) continue;
        places[count++] =
            (Place){((duk_hcompfunc *)function)->unit, duk_hthread_get_act_prev_pc(ctx, call)};
    }
    return count;
}

PROBE void probe_strings(duk_hstring *a, duk_hstring *b) {
    if (DUK_HSTRING_HAS_SYMBOL(a) || DUK_HSTRING_HAS_SYMBOL(b)) return;
    on_strings(DUK_HSTRING_GET_DATA(a), DUK_HSTRING_GET_BYTELEN(a), DUK_HSTRING_GET_DATA(b),
               DUK_HSTRING_GET_BYTELEN(b));
}

/* Strings are interned, so Duktape compares only their addresses. */
PROBE void probe_values(duk_tval *a, duk_tval *b) {
    if (DUK_TVAL_IS_STRING(a) && DUK_TVAL_IS_STRING(b) && wants_comparisons())
        probe_strings(DUK_TVAL_GET_STRING(a), DUK_TVAL_GET_STRING(b));
}

/* A search succeeds if the text has the word where the search begins. */
PROBE void probe_search(duk_hstring *text, size_t start, duk_hstring *word) {
    size_t left = DUK_HSTRING_GET_BYTELEN(text) - start, size = DUK_HSTRING_GET_BYTELEN(word);
    on_work(left / (8 * BYTES_PER_WORK));
    if (!wants_comparisons()) return;
    on_strings(DUK_HSTRING_GET_DATA(text) + start, left < size ? left : size,
               DUK_HSTRING_GET_DATA(word), size);
}

/* A lookup has in effect compared its key with each of the object's own. */
PROBE void probe_lookup(duk_hthread *thread, duk_hobject *object, duk_hstring *key) {
    if (!wants_comparisons()) return;
    for (size_t i = 0; i < DUK_HOBJECT_GET_ENEXT(object) && i < MOST_KEYS_COMPARED; i++) {
        duk_hstring *own = DUK_HOBJECT_E_GET_KEY(thread->heap, object, i);
        if (own && DUK_HOBJECT_E_SLOT_IS_ENUMERABLE(thread->heap, object, i))
            probe_strings(key, own);
    }
}

PROBE void probe_property(duk_hthread *thread, duk_tval *base, duk_hstring *key) {
    if (DUK_TVAL_IS_OBJECT(base)) probe_lookup(thread, DUK_TVAL_GET_OBJECT(base), key);
}

/* object[key], with a key that the script computed: which name it finds says as much as a miss. */
PROBE void probe_indexing(duk_hthread *thread, duk_instr_t instruction) {
    if (DUK_DEC_OP(instruction) != DUK_OP_GETPROP_RR) return;
    duk_tval *key = thread->valstack_bottom + DUK_DEC_C(instruction);
    if (DUK_TVAL_IS_STRING(key))
        probe_property(thread, thread->valstack_bottom + DUK_DEC_B(instruction),
                       DUK_TVAL_GET_STRING(key));
}
