#include "ir.h"

#include <string.h>

LLVMOpcode opcode_of(Value *value) {
    if (LLVMIsAConstantExpr(value)) return LLVMGetConstOpcode(value);
    return LLVMGetInstructionOpcode(value);
}

const char *name_of(Value *value) {
    size_t length;
    const char *name = LLVMGetValueName2(value, &length);
    return length ? name : "";
}

bool has_attribute(Value *function, const char *name) {
    unsigned kind = LLVMGetEnumAttributeKindForName(name, strlen(name));
    return LLVMGetEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex, kind);
}

bool is_pointer(Value *value) {
    LLVMTypeRef type = LLVMTypeOf(value);
    return LLVMGetTypeKind(type) == LLVMPointerTypeKind && LLVMGetPointerAddressSpace(type) == 0;
}

unsigned integer_bits(Value *value) {
    LLVMTypeRef type = LLVMTypeOf(value);
    unsigned bits = LLVMGetTypeKind(type) == LLVMIntegerTypeKind ? LLVMGetIntTypeWidth(type) : 0;
    return bits <= 64 ? bits : 0;
}

bool is_number(Value *value, int64_t *number) {
    if (!LLVMIsAConstantInt(value) || !integer_bits(value)) return false;
    *number = LLVMConstIntGetSExtValue(value);
    return true;
}

Value *strip_casts(Value *value) {
    switch (opcode_of(value)) {
    case LLVMTrunc:
    case LLVMZExt:
    case LLVMSExt:
    case LLVMPtrToInt:
    case LLVMIntToPtr:
    case LLVMBitCast:
    case LLVMFreeze: return strip_casts(LLVMGetOperand(value, 0));
    default: return value;
    }
}

/* Sums are unsigned here, since a program's constants may overflow. */
static bool constant_offset(LLVMTargetDataRef layout, Value *address, uint64_t *offset) {
    LLVMTypeRef type = LLVMGetGEPSourceElementType(address);
    *offset = 0;
    for (int i = 1; i < LLVMGetNumOperands(address); i++) {
        int64_t index;
        if (!is_number(LLVMGetOperand(address, i), &index)) return false;
        if (i > 1 && LLVMGetTypeKind(type) == LLVMStructTypeKind) {
            *offset += LLVMOffsetOfElement(layout, type, index);
            type = LLVMStructGetTypeAtIndex(type, index);
            continue;
        }
        if (i > 1) type = LLVMGetElementType(type);
        if (LLVMGetTypeKind(type) == LLVMScalableVectorTypeKind) return false;
        *offset += (uint64_t)index * LLVMABISizeOfType(layout, type);
    }
    return true;
}

static bool is_step(LLVMTargetDataRef layout, Value *value, uint64_t *step) {
    LLVMOpcode opcode = opcode_of(value);
    if (opcode == LLVMGetElementPtr) return constant_offset(layout, value, step);
    int64_t number;
    if ((opcode != LLVMAdd && opcode != LLVMSub) || !is_number(LLVMGetOperand(value, 1), &number))
        return false;
    *step = opcode == LLVMAdd ? (uint64_t)number : -(uint64_t)number;
    return true;
}

Value *strip_steps(LLVMTargetDataRef layout, Value *value, int64_t *distance) {
    value = strip_casts(value);
    for (uint64_t step; is_step(layout, value, &step);) {
        *distance = (int64_t)(*distance + step);
        value = strip_casts(LLVMGetOperand(value, 0));
    }
    return value;
}

Value *strip_indexes(Value *address, List *indexes) {
    address = strip_casts(address);
    if (opcode_of(address) != LLVMGetElementPtr) return address;
    for (int i = LLVMGetNumOperands(address) - 1; i > 0; i--)
        if (!LLVMIsConstant(LLVMGetOperand(address, i)))
            list_add(indexes, LLVMGetOperand(address, i));
    return strip_indexes(LLVMGetOperand(address, 0), indexes);
}

List choices_of(Value *value) {
    List choices = {0};
    bool selects = LLVMIsASelectInst(value);
    if (selects || LLVMIsAPHINode(value))
        for (int i = selects; i < LLVMGetNumOperands(value); i++)
            list_add(&choices, LLVMGetOperand(value, i));
    return choices;
}

unsigned position_of(Value *argument) {
    unsigned position = 0;
    while (LLVMGetParam(LLVMGetParamParent(argument), position) != argument) position++;
    return position;
}

bool is_call(Value *value) {
    return LLVMIsACallInst(value) || LLVMIsAInvokeInst(value);
}

Value *callee_of(Value *value) {
    return is_call(value) ? LLVMIsAFunction(strip_casts(LLVMGetCalledValue(value))) : NULL;
}

/* The optimizer gathers a function's returns in one block, so a jump to that counts too. */
bool is_followed_by_return(Value *instruction) {
    Value *next = LLVMGetNextInstruction(instruction);
    if (next && LLVMIsABranchInst(next) && !LLVMIsConditional(next))
        next = LLVMGetFirstInstruction(LLVMGetSuccessor(next, 0));
    while (next && (LLVMIsAPHINode(next) || LLVMIsAIntrinsicInst(next) || LLVMIsACastInst(next)))
        next = LLVMGetNextInstruction(next);
    return next && LLVMIsAReturnInst(next);
}
