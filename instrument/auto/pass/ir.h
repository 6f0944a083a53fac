/* Small questions about LLVM's values. The answers are the same for an instruction and for a
 * constant expression, and for the typed pointers of LLVM 14 and the opaque ones after it. */
#pragma once

#include <llvm-c/Core.h>
#include <llvm-c/Target.h>

#include "collections.h"

typedef struct LLVMOpaqueValue Value;

// NOLINTBEGIN(bugprone-macro-parentheses)
#define FOR_EACH_IN_BLOCK(instruction, block)                                                      \
    for (Value *instruction = LLVMGetFirstInstruction(block); instruction;                         \
         instruction = LLVMGetNextInstruction(instruction))

#define FOR_EACH_USE(use, value)                                                                   \
    for (LLVMUseRef use = LLVMGetFirstUse(value); use; use = LLVMGetNextUse(use))
// NOLINTEND(bugprone-macro-parentheses)

/* 0 for a value that is not computed, such as an argument. */
LLVMOpcode opcode_of(Value *value);

const char *name_of(Value *value);
bool has_attribute(Value *function, const char *name);
bool is_pointer(Value *value);

/* 0 for anything but an integer of up to 64 bits. */
unsigned integer_bits(Value *value);

/* Whether the value is a constant integer, and then its signed value. */
bool is_number(Value *value, int64_t *number);

/* Without the conversions among integers and pointers. */
Value *strip_casts(Value *value);

/* Without casts and added constants, whose sum is added to `distance`. A pointer's is in bytes. */
Value *strip_steps(LLVMTargetDataRef layout, Value *value, int64_t *distance);

/* What an address is an offset from. The offset's variable parts are added to `indexes`. */
Value *strip_indexes(Value *address, List *indexes);

/* The values among which a phi or a select chooses; none for any other value. */
List choices_of(Value *value);

/* Among its function's arguments. */
unsigned position_of(Value *argument);

bool is_call(Value *value);

/* NULL unless the value is a direct call. */
Value *callee_of(Value *value);

bool is_followed_by_return(Value *instruction);
