#include "callers.h"
#include "dispatch.h"
#include "emit.h"
#include "instrument/auto/calls.h"
#include "names.h"
#include "states.h"

enum {
    MOST_VALUES = 32,      /* looked at on the way to an index's variables, or to a branch */
    LARGEST_DIVISOR = 256, /* beyond this, a small index says little of its variable's size */
    FEWEST_TABLE_BYTES = 16,
};

/* Masks, remainders and hashes make a small index of a variable that is not small. */
static bool keeps_size(Value *value) {
    int64_t number;
    switch (opcode_of(value)) {
    case LLVMAdd:
    case LLVMSub:
    case LLVMMul:
    case LLVMShl: return true;
    case LLVMSDiv:
    case LLVMUDiv: return is_number(LLVMGetOperand(value, 1), &number) && number <= LARGEST_DIVISOR;
    case LLVMAShr:
    case LLVMLShr:
        return is_number(LLVMGetOperand(value, 1), &number) && (uint64_t)number < 63 &&
               INT64_C(1) << number <= LARGEST_DIVISOR;
    default: return false;
    }
}

/* Whether a call of the function by itself passes this argument on with a constant added. */
static bool counts_recursion(const Function *function, Value *argument) {
    List calls = callers_calls(function);
    FOR_EACH (Value, call, calls) {
        if (function_of(function->module, call) != function) continue;
        Cell passed = cell_at(function, LLVMGetOperand(call, position_of(argument)));
        if (passed.root == argument && passed.offset) return true;
    }
    return false;
}

/* A variable in memory is carried if the loop reads it before it has written it. */
static bool is_carried_cell(const Function *function, Value *load, const Block *loop) {
    Cell cell = cell_accessed(function, load);
    if (cell.is_indirect || (LLVMIsAInstruction(cell.root) && !LLVMIsAAllocaInst(cell.root)))
        return false;
    bool is_written = false;
    List stores = cell_stores(function, cell);
    FOR_EACH (Value, store, stores) {
        if (flow_loop(&function->flow, store) != loop) continue;
        if (flow_dominates(&function->flow, store, load)) return false;
        is_written = true;
    }
    return is_written;
}

static bool is_carried(const Function *function, Value *value, const Block *loop) {
    if (!integer_bits(value)) return false;
    if (LLVMIsAArgument(value)) return counts_recursion(function, value);
    const Block *block = flow_block(&function->flow, value);
    if (!loop || !block || block->loop != loop) return false;
    if (LLVMIsALoadInst(value)) return is_carried_cell(function, value, loop);
    return LLVMIsAPHINode(value) && block->starts_round;
}

/* The nearest carried variable that the indexes are computed from, or NULL. */
static Value *carried_part(const Function *function, List indexes, const Block *loop) {
    Map seen = {0};
    FOR_EACH (Value, next, indexes) {
        Value *value = plain_value(function, next);
        if (seen.count == MOST_VALUES) break;
        if (LLVMIsConstant(value) || !map_visit(&seen, value)) continue;
        if (is_carried(function, value, loop)) return value;
        if (keeps_size(value)) {
            list_add(&indexes, LLVMGetOperand(value, 0));
            list_add(&indexes, LLVMGetOperand(value, 1));
        }
        List sources = sources_of(function, value);
        FOR_EACH (Value, source, sources) list_add(&indexes, source);
    }
    return NULL;
}

static void add_loads_of(Value *local, List *values) {
    FOR_EACH_USE (use, local)
        if (LLVMIsALoadInst(LLVMGetUser(use))) list_add(values, LLVMGetUser(use));
}

static bool decides_branch(Value *load) {
    Map seen = {0};
    List values = {0};
    list_add(&values, load);
    FOR_EACH (Value, value, values)
        FOR_EACH_USE (use, value) {
            Value *user = LLVMGetUser(use);
            if (LLVMIsABranchInst(user) || LLVMIsASwitchInst(user)) return true;
            if (LLVMIsASelectInst(user) && LLVMGetOperand(user, 0) == value) return true;
            if (seen.count == MOST_VALUES) return false;
            if (!map_visit(&seen, user) || is_call(user)) continue;
            if (!LLVMIsAStoreInst(user))
                list_add(&values, user);
            else if (LLVMIsAAllocaInst(LLVMGetOperand(user, 1)))
                add_loads_of(LLVMGetOperand(user, 1), &values);
        }
    return false;
}

/* As in `state = next[state][byte]`. With one index it would only be following a chain. */
static bool is_transition(const Function *function, Value *load, List indexes, Value *variable) {
    if (indexes.count < 2 && !LLVMIsABinaryOperator(plain_value(function, indexes.items[0])))
        return false;
    List sources = sources_of(function, variable);
    FOR_EACH (Value, source, sources)
        if (plain_value(function, source) == load) return true;
    return false;
}

static bool is_global_table(const Module *module, Value *table) {
    if (!LLVMIsAGlobalVariable(table)) return false;
    LLVMTypeRef type = LLVMGlobalGetValueType(table);
    return LLVMTypeIsSized(type) && LLVMABISizeOfType(module->layout, type) >= FEWEST_TABLE_BYTES;
}

/* The variable that picks the row which this load reads, or NULL. */
static Value *row_variable(const Function *function, Value *load) {
    List indexes = {0};
    Value *table = LLVMGetOperand(load, 0);
    for (Value *last = NULL; table != last;)
        table = plain_value(function, strip_indexes(last = table, &indexes));
    if (!indexes.count) return NULL;

    Value *variable = carried_part(function, indexes, flow_loop(&function->flow, load));
    if (!variable) return NULL;
    if (is_transition(function, load, indexes, variable)) return variable;
    return is_global_table(function->module, table) && decides_branch(load) ? variable : NULL;
}

/* An argument is reported once a call, a phi once a round, and a load where it stands. */
static Value *place_for(const Function *function, Value *variable) {
    if (LLVMIsAPHINode(variable)) return variable;
    if (LLVMIsALoadInst(variable)) return LLVMGetNextInstruction(variable);
    return LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function->llvm));
}

static bool is_interpreter(const Function *function) {
    FOR_EACH (Dispatch, dispatch, function->dispatches)
        if (dispatch->ways > MOST_STATE_MACHINE_WAYS && !(dispatch->flags & AUTO_READS_TEXT))
            return true;
    return false;
}

void states_report_rows(const Function *function) {
    if (function->has_step || is_interpreter(function)) return;
    Module *module = function->module;
    Map reported = {0};
    FOR_EACH (Value, load, function->instructions) {
        Value *variable = LLVMIsALoadInst(load) ? row_variable(function, load) : NULL;
        if (!variable || names_exclude(function, load) || !map_visit(&reported, variable)) continue;
        Value *site = emit_site(module, names_site(function, load, "table"), 0, 0);
        emit_before(module, place_for(function, variable));
        EMIT_CALL(module, "lpc_auto_state", site, emit_word(module, variable));
    }
}
