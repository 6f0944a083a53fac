/* Builds the calls and the sites of instrument/auto/calls.h. */
#pragma once

#include "module.h"

/* What is built next goes before this instruction, or if it is a phi, after the block's phis.
 * Returns the instruction that will follow it. */
Value *emit_before(const Module *module, Value *instruction);

/* Calls a function of the runtime, which returns nothing and does not throw. */
#define EMIT_CALL(module, name, ...) emit_call(module, name, (Value *[]){__VA_ARGS__, NULL})
void emit_call(const Module *module, const char *name, Value **arguments);

Value *emit_pointer(const Module *module, Value *pointer);

/* An integer, extended with zeros, or a pointer's address. */
Value *emit_word(const Module *module, Value *value);

Value *constant_word(const Module *module, uint64_t number);

/* A global of the module's own, which starts as zeros. */
Value *emit_global(const Module *module, LLVMTypeRef type);

/* The AutoSite of this name. If it is asked for again, it has the most ways and all the flags. */
Value *emit_site(Module *module, const char *name, uint32_t ways, uint32_t flags);
