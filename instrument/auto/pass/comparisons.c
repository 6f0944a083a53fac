#include "comparisons.h"

#include "cells.h"
#include "dispatch.h"
#include "emit.h"
#include "names.h"

/* How many copies and operations are looked through. */
enum { DEEPEST_POINTER = 2, DEEPEST_INTEGER = 4, MOST_SOURCES = 8 };

/* A pointer that is computed is a place in a buffer, as in `at != end`. An interned string or a key
 * is only ever copied. */
static bool is_place(const Function *function, Value *pointer, int depth) {
    pointer = plain_value(function, pointer);
    if (opcode_of(pointer) == LLVMGetElementPtr || LLVMIsAAllocaInst(pointer)) return true;
    List sources = depth ? sources_of(function, pointer) : (List){0};
    if (sources.count > MOST_SOURCES) sources.count = MOST_SOURCES;
    FOR_EACH (Value, source, sources)
        if (is_place(function, source, depth - 1)) return true;
    return false;
}

static bool is_object(const Function *function, Value *pointer) {
    return is_pointer(pointer) && !LLVMIsConstant(pointer) &&
           !is_place(function, pointer, DEEPEST_POINTER);
}

/* Handlers that end in tail calls get the pc and the stack as arguments. */
static bool has_moving_arguments(const Function *function) {
    FOR_EACH (Dispatch, dispatch, function->dispatches)
        if (dispatch->jump->is_tail_call) return true;
    return false;
}

/* Fields such as vm->limit are the host's. The guest's values lie at addresses that are computed
 * or loaded: in its stack, its registers or its code. A tree walker returns them. */
static bool is_guest_value(const Function *function, Value *value, int depth) {
    value = plain_value(function, value);
    if (callee_of(value)) {
        const Function *callee = function_of(function->module, callee_of(value));
        return callee && callee->holds_handlers;
    }
    if (LLVMIsALoadInst(value)) {
        Cell cell = cell_accessed(function, value);
        bool is_fixed = LLVMIsConstant(cell.root) || LLVMIsAAllocaInst(cell.root) ||
                        (LLVMIsAArgument(cell.root) && !has_moving_arguments(function));
        if (cell.is_indirect || !is_fixed) return true;
    }
    if (!depth) return false;
    if (LLVMIsABinaryOperator(value) && LLVMIsConstant(LLVMGetOperand(value, 1)))
        return is_guest_value(function, LLVMGetOperand(value, 0), depth - 1);
    List sources = sources_of(function, value);
    if (sources.count > MOST_SOURCES) sources.count = MOST_SOURCES;
    FOR_EACH (Value, source, sources)
        if (is_guest_value(function, source, depth - 1)) return true;
    return false;
}

static bool is_guest_integer(const Function *function, Value *value) {
    return function->holds_handlers && integer_bits(value) >= 8 &&
           is_guest_value(function, value, DEEPEST_INTEGER);
}

static void report_integers(const Module *module, Value *comparison, Value *a, Value *b) {
    bool is_signed = LLVMGetICmpPredicate(comparison) >= LLVMIntSGT;
    EMIT_CALL(module, "lpc_auto_integers",
              LLVMBuildIntCast2(module->builder, a, module->word, is_signed, ""),
              LLVMBuildIntCast2(module->builder, b, module->word, is_signed, ""));
}

/* A look-up holds its key, and loads each of the table's just before it compares them. */
static void report_pointers(const Module *module, Value *comparison, Value *a, Value *b) {
    Value *load = LLVMGetPreviousInstruction(comparison);
    while (load && !(LLVMIsALoadInst(load) && (load == a || load == b)))
        load = LLVMGetPreviousInstruction(load);
    Value *slot = load ? LLVMGetOperand(load, 0) : LLVMConstNull(LLVMTypeOf(a));
    EMIT_CALL(module, "lpc_auto_pointers", emit_pointer(module, load == a ? b : a),
              emit_pointer(module, load == a ? a : b), emit_pointer(module, slot));
}

static void report_floats(const Module *module, Value *a, Value *b) {
    LLVMTypeRef type = LLVMDoubleTypeInContext(module->context);
    EMIT_CALL(module, "lpc_auto_floats", LLVMBuildFPCast(module->builder, a, type, ""),
              LLVMBuildFPCast(module->builder, b, type, ""));
}

/* A test for NaN has no value to aim at. */
static bool compares_floats(Value *comparison, Value *a, Value *b) {
    LLVMTypeKind kind = LLVMGetTypeKind(LLVMTypeOf(a));
    LLVMRealPredicate predicate = LLVMGetFCmpPredicate(comparison);
    return (kind == LLVMFloatTypeKind || kind == LLVMDoubleTypeKind ||
            kind == LLVMX86_FP80TypeKind) &&
           a != b && predicate != LLVMRealORD && predicate != LLVMRealUNO;
}

static void report(const Function *function, Value *comparison) {
    const Module *module = function->module;
    Value *a = LLVMGetOperand(comparison, 0), *b = LLVMGetOperand(comparison, 1);
    emit_before(module, comparison);
    if (LLVMIsAFCmpInst(comparison)) {
        if (compares_floats(comparison, a, b)) report_floats(module, a, b);
    } else if (is_pointer(a)) {
        bool is_equality = LLVMGetICmpPredicate(comparison) <= LLVMIntNE;
        if (is_equality && is_object(function, b) && is_object(function, a))
            report_pointers(module, comparison, a, b);
    } else if (is_guest_integer(function, b) && is_guest_integer(function, a)) {
        report_integers(module, comparison, a, b);
    }
}

void comparisons_report(const Function *function) {
    FOR_EACH (Value, instruction, function->instructions)
        if (LLVMIsACmpInst(instruction) && !names_exclude(function, instruction))
            report(function, instruction);
}
