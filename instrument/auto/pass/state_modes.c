#include "dispatch.h"
#include "emit.h"
#include "names.h"
#include "states.h"

enum {

    LARGEST_MODE = 63, /* so that a set of them fits in a word */
    FEWEST_PHASES = 3, /* flags alone do not make a state machine */
    COUNTER_BITS = 3,
    MOST_STATE_BITS = 16,
};

/* A variable, and what the loop assigns to it. */
typedef struct {
    Value *variable; /* a phi, or one load of a cell */
    uint64_t constants;
    bool counts, is_arbitrary;
} Mode;

static bool is_same_variable(const Function *function, Value *a, Value *b) {
    return a == b || (LLVMIsALoadInst(a) && LLVMIsALoadInst(b) &&
                      cell_equals(cell_accessed(function, a), cell_accessed(function, b)));
}

static Mode read_mode(const Function *function, Value *variable) {
    Mode mode = {.variable = variable};
    Map seen = {0};
    List values = sources_of(function, variable);
    FOR_EACH (Value, next, values) {
        int64_t step = 0;
        Value *value = strip_steps(function->module->layout, next, &step);
        mode.counts |= step != 0;
        mode.is_arbitrary |= step < -1 || step > 1;
        if (is_same_variable(function, value, variable) || !map_visit(&seen, value)) continue;

        List choices = choices_of(value);
        FOR_EACH (Value, choice, choices) list_add(&values, choice);
        if (LLVMIsAConstantInt(value) && integer_bits(value) &&
            LLVMConstIntGetZExtValue(value) <= LARGEST_MODE)
            mode.constants |= UINT64_C(1) << LLVMConstIntGetZExtValue(value);
        else if (LLVMIsACmpInst(value))
            mode.constants |= 3;
        else if (!choices.count && !LLVMIsUndef(value))
            mode.is_arbitrary = true;
    }
    return mode;
}

/* 0 if it is no mode. A counter is one only if it is narrow, or it would be a position. */
static unsigned bits_of(Mode mode) {
    if (mode.is_arbitrary || !mode.constants) return 0;
    if (mode.counts) return integer_bits(mode.variable) <= 8 ? COUNTER_BITS : 0;
    unsigned largest = 63 - __builtin_clzll(mode.constants), bits = 1;
    while (largest >> bits) bits++;
    return bits;
}

static bool is_variable_at(const Function *function, Value *value, Value *jump) {
    const Block *block = flow_block(&function->flow, value);
    if (!integer_bits(value) || block->loop != flow_loop(&function->flow, jump)) return false;
    if (LLVMIsAPHINode(value))
        return block->starts_round && flow_dominates(&function->flow, value, jump);
    if (!LLVMIsALoadInst(value)) return false;
    List stores = cell_stores(function, cell_accessed(function, value));
    FOR_EACH (Value, store, stores)
        if (flow_dominates(&function->flow, jump, store)) return true;
    return false;
}

static bool is_listed(const Function *function, List modes, Value *variable) {
    FOR_EACH (Mode, mode, modes)
        if (is_same_variable(function, mode->variable, variable)) return true;
    return false;
}

/* None unless one of them has several phases. */
static List modes_at(const Function *function, Value *jump) {
    List modes = {0};
    bool has_phases = false;
    FOR_EACH (Value, value, function->instructions) {
        if (!is_variable_at(function, value, jump) || is_listed(function, modes, value)) continue;
        Mode mode = read_mode(function, value);
        if (!bits_of(mode)) continue;
        has_phases |= __builtin_popcountll(mode.constants) >= FEWEST_PHASES;
        list_add(&modes, copy_of(&mode, sizeof mode));
    }
    return has_phases ? modes : (List){0};
}

/* NULL if none of the modes can be read at the jump. */
static Value *pack(const Function *function, List modes, Value *jump) {
    const Module *module = function->module;
    LLVMBuilderRef builder = module->builder;
    Value *state = NULL;
    unsigned used = 0;
    FOR_EACH (Mode, mode, modes) {
        unsigned bits = bits_of(*mode);
        Value *value = mode->variable;
        if (used + bits > MOST_STATE_BITS) continue;
        if (LLVMIsALoadInst(value))
            value = cell_load(function, cell_accessed(function, value), LLVMTypeOf(value), jump);
        if (!value) continue;
        Value *mask = constant_word(module, (1U << bits) - 1);
        Value *field = LLVMBuildAnd(builder, emit_word(module, value), mask, "");
        field = LLVMBuildShl(builder, field, constant_word(module, used), "");
        state = state ? LLVMBuildOr(builder, state, field, "") : field;
        used += bits;
    }
    return state;
}

void states_report_modes(const Function *function) {
    Module *module = function->module;
    FOR_EACH (Dispatch, dispatch, function->dispatches) {
        if (dispatch->ways > MOST_STATE_MACHINE_WAYS) continue;
        Value *jump = dispatch->jump->instruction;
        List modes = modes_at(function, jump);
        emit_before(module, jump);
        Value *state = pack(function, modes, jump);
        if (!state) continue;
        Value *site = emit_site(module, names_site(function, jump, "state"), 0, 0);
        EMIT_CALL(module, "lpc_auto_state", site, state);
    }
}
