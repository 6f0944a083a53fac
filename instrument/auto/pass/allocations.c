#include "allocations.h"

#include <fnmatch.h>

#include "emit.h"

typedef struct {
    const char *name;     /* a glob; _Zn[wa]m is operator new, for one object or an array */
    unsigned first, last; /* the size is the product of these arguments */
} Allocator;

static const Allocator allocators[] = {
    {"malloc", 0, 0},
    {"calloc", 0, 1},
    {"realloc", 1, 1},
    {"reallocarray", 1, 2},
    {"aligned_alloc", 1, 1},
    {"_Zn[wa]m", 0, 0},
    {"_Zn[wa]mRKSt9nothrow_t", 0, 0},
    {"_Zn[wa]mSt11align_val_t*", 0, 0},
    /* Those of <lpcfuzz/heap.h>, whose names C++ mangles. */
    {"*lpc_heap_malloc*", 0, 0},
    {"*lpc_heap_calloc*", 0, 1},
    {"*lpc_heap_resize*", 1, 1},
};

/* The types are checked because a configure script declares `char malloc()` and calls that. */
static const Allocator *allocator_called_by(Value *call) {
    Value *callee = callee_of(call);
    if (!callee || !is_pointer(call)) return NULL;
    for (size_t i = 0; i < sizeof allocators / sizeof *allocators; i++) {
        const Allocator *allocator = &allocators[i];
        if (fnmatch(allocator->name, name_of(callee), 0) == 0 &&
            allocator->last < LLVMGetNumArgOperands(call) &&
            integer_bits(LLVMGetOperand(call, allocator->first)) &&
            integer_bits(LLVMGetOperand(call, allocator->last)))
            return allocator;
    }
    return NULL;
}

/* Other paths may join the one on which an invoke returns. On those, this is zero. */
static Value *after_invoke(const Module *module, Value *invoke, Value *value) {
    LLVMBasicBlockRef next = LLVMGetNormalDest(invoke);
    LLVMPositionBuilderBefore(module->builder, LLVMGetFirstInstruction(next));
    Value *phi = LLVMBuildPhi(module->builder, LLVMTypeOf(value), "");
    FOR_EACH_USE (use, LLVMBasicBlockAsValue(next)) {
        Value *jump = LLVMIsAInstruction(LLVMGetUser(use));
        if (!jump) continue;
        Value *choice = jump == invoke ? value : LLVMConstNull(LLVMTypeOf(value));
        LLVMAddIncoming(phi, &choice, &(LLVMBasicBlockRef){LLVMGetInstructionParent(jump)}, 1);
    }
    return phi;
}

static void report(const Module *module, Value *call, const Allocator *allocator) {
    emit_before(module, call);
    Value *block = call, *size = emit_word(module, LLVMGetOperand(call, allocator->first));
    if (allocator->last != allocator->first)
        size = LLVMBuildMul(module->builder, size,
                            emit_word(module, LLVMGetOperand(call, allocator->last)), "");
    if (LLVMIsAInvokeInst(call)) {
        block = after_invoke(module, call, block);
        size = after_invoke(module, call, size);
    } else {
        LLVMSetTailCall(call, false);
    }
    emit_before(module, LLVMGetNextInstruction(block));
    EMIT_CALL(module, "lpc_auto_allocated", emit_pointer(module, block), size);
}

void allocations_report(const Function *function) {
    FOR_EACH (Value, instruction, function->instructions) {
        const Allocator *allocator = allocator_called_by(instruction);
        if (allocator) report(function->module, instruction, allocator);
    }
}
