#include "emit.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

#include "instrument/auto/calls.h"

enum { MOST_ARGUMENTS = 4 };

typedef struct {
    const char *name;
    uint32_t ways, flags;
    Value *text, *global;
} Site;

Value *emit_before(const Module *module, Value *instruction) {
    while (LLVMIsAPHINode(instruction) || LLVMIsALandingPadInst(instruction))
        instruction = LLVMGetNextInstruction(instruction);
    LLVMPositionBuilderBefore(module->builder, instruction);
    LLVMSetCurrentDebugLocation2(module->builder, LLVMInstructionGetDebugLoc(instruction));
    return instruction;
}

void emit_call(const Module *module, const char *name, Value **arguments) {
    LLVMTypeRef types[MOST_ARGUMENTS];
    unsigned count = 0;
    for (; arguments[count]; count++) types[count] = LLVMTypeOf(arguments[count]);
    LLVMTypeRef type =
        LLVMFunctionType(LLVMVoidTypeInContext(module->context), types, count, false);

    Value *callee = LLVMGetNamedFunction(module->llvm, name);
    if (!callee) callee = LLVMAddFunction(module->llvm, name, type);
    callee = LLVMConstPointerCast(callee, LLVMPointerType(type, 0));
    Value *call = LLVMBuildCall2(module->builder, type, callee, arguments, count, "");
    unsigned never_throws = LLVMGetEnumAttributeKindForName("nounwind", strlen("nounwind"));
    LLVMAddCallSiteAttribute(call, LLVMAttributeFunctionIndex,
                             LLVMCreateEnumAttribute(module->context, never_throws, 0));
}

Value *emit_pointer(const Module *module, Value *pointer) {
    return LLVMBuildPointerCast(module->builder, pointer, module->pointer, "");
}

Value *emit_word(const Module *module, Value *value) {
    if (is_pointer(value)) return LLVMBuildPtrToInt(module->builder, value, module->word, "");
    return LLVMBuildIntCast2(module->builder, value, module->word, false, "");
}

Value *constant_word(const Module *module, uint64_t number) {
    return LLVMConstInt(module->word, number, false);
}

/* AddressSanitizer puts no red zones round a global whose name starts with __llvm. */
Value *emit_global(const Module *module, LLVMTypeRef type) {
    Value *global = LLVMAddGlobal(module->llvm, type, "__llvm_lpc_auto");
    LLVMSetLinkage(global, LLVMPrivateLinkage);
    LLVMSetInitializer(global, LLVMConstNull(type));
    return global;
}

static Site *site_named(Module *module, const char *name) {
    FOR_EACH (Site, site, module->sites)
        if (strcmp(site->name, name) == 0) return site;
    Value *bytes = LLVMConstStringInContext(module->context, name, strlen(name), false);
    Site *site = NEW(Site, .name = name, .text = emit_global(module, LLVMTypeOf(bytes)));
    LLVMSetInitializer(site->text, bytes);
    LLVMSetGlobalConstant(site->text, true);
    list_add(&module->sites, site);
    return site;
}

Value *emit_site(Module *module, const char *name, uint32_t ways, uint32_t flags) {
    Site *site = site_named(module, name);
    if (ways > site->ways) site->ways = ways;
    site->flags |= flags;

    LLVMTypeRef half_word = LLVMInt32TypeInContext(module->context);
    Value *fields[] = {
        LLVMConstPointerCast(site->text, module->pointer),
        LLVMConstInt(half_word, site->ways, false),
        LLVMConstInt(half_word, site->flags, false),
        LLVMConstNull(LLVMArrayType(module->word, AUTO_SITE_WORDS)),
    };
    unsigned count = sizeof fields / sizeof(LLVMValueRef);
    Value *contents = LLVMConstStructInContext(module->context, fields, count, false);
    if (!site->global) site->global = emit_global(module, LLVMTypeOf(contents));
    LLVMSetInitializer(site->global, contents);
    return LLVMConstPointerCast(site->global, module->pointer);
}
