#include "shadow.h"

#include "emit.h"
#include "fetch.h"

static Value *remember(Module *module, const void *key, ShadowKind kind, Value *shadow) {
    map_put(&module->shadows, key, kind, shadow);
    return shadow;
}

/* It is remembered before its choices are, since they may lead back to it. */
static Value *shadow_phi(Module *module, Value *phi, ShadowKind kind) {
    LLVMPositionBuilderBefore(module->builder, phi);
    Value *shadow = remember(module, phi, kind, LLVMBuildPhi(module->builder, module->word, ""));
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        Value *choice = shadow_of(module, LLVMGetIncomingValue(phi, i), kind);
        LLVMAddIncoming(shadow, &choice, &(LLVMBasicBlockRef){LLVMGetIncomingBlock(phi, i)}, 1);
    }
    return shadow;
}

static Value *shadow_select(Module *module, Value *select, ShadowKind kind) {
    Value *first = shadow_of(module, LLVMGetOperand(select, 1), kind);
    Value *second = shadow_of(module, LLVMGetOperand(select, 2), kind);
    emit_before(module, select);
    return LLVMBuildSelect(module->builder, LLVMGetOperand(select, 0), first, second, "");
}

static Value *start_of(const Module *module, Value *value) {
    return LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function_of(module, value)->llvm));
}

/* Between functions it is a thread's global, because their signatures must stay as they are. */
static Value *new_variable(Module *module, Value *value) {
    if (!LLVMIsALoadInst(value)) {
        Value *global = emit_global(module, module->word);
        LLVMSetThreadLocal(global, true);
        return global;
    }
    emit_before(module, start_of(module, value));
    Value *local = LLVMBuildAlloca(module->builder, module->word, "");
    LLVMBuildStore(module->builder, constant_word(module, 0), local);
    return local;
}

static Value *shadow_handed(Module *module, Value *value, const List *handovers, ShadowKind kind) {
    Value *known = map_get(&module->shadows, handovers, kind);
    Value *variable =
        known ? known : remember(module, handovers, kind, new_variable(module, value));
    emit_before(module,
                LLVMIsAArgument(value) ? start_of(module, value) : LLVMGetNextInstruction(value));
    Value *shadow = LLVMBuildLoad2(module->builder, module->word, variable, "");
    remember(module, value, kind, shadow);
    if (known) return shadow;

    /* A caller in another module sets nothing, and must not be given an old address. */
    if (LLVMIsAArgument(value)) LLVMBuildStore(module->builder, constant_word(module, 0), variable);
    FOR_EACH (Handover, handover, *handovers) {
        Value *fact = shadow_of(module, handover->value, kind);
        emit_before(module, handover->instruction);
        LLVMBuildStore(module->builder, fact, variable);
    }
    return shadow;
}

static Value *new_shadow(Module *module, Value *value, ShadowKind kind) {
    const Link *link = fetch_link(module, value);
    if (link->kind == (kind == SHADOW_ADDRESS ? LINK_FETCH : LINK_TABLE)) {
        emit_before(module, value);
        return emit_word(module, link->from);
    }
    switch (link->kind) {
    case LINK_TABLE:
    case LINK_COMPUTED: return shadow_of(module, link->from, kind);
    case LINK_CHOICE:
        return (LLVMIsAPHINode(value) ? shadow_phi : shadow_select)(module, value, kind);
    case LINK_HANDED: return shadow_handed(module, value, link->handovers, kind);
    default: return constant_word(module, 0);
    }
}

Value *shadow_of(Module *module, Value *value, ShadowKind kind) {
    Value *known = map_get(&module->shadows, value, kind);
    return known ? known : remember(module, value, kind, new_shadow(module, value, kind));
}
