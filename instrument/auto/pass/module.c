#include "module.h"

#include <string.h>

static Function *read_function(Module *module, Value *llvm) {
    Function *function = NEW(Function, .module = module, .llvm = llvm, .flow = flow_of(llvm));
    function->is_untraced = has_attribute(llvm, "nosanitize_coverage");
    FOR_EACH (Block, block, function->flow.blocks)
        FOR_EACH_IN_BLOCK (instruction, block->llvm) {
            Value *callee = callee_of(instruction);
            function->has_step |= callee && strcmp(name_of(callee), "lpc_step") == 0;
            list_add(&function->instructions, instruction);
        }
    return function;
}

void module_open(Module *module, LLVMModuleRef llvm) {
    LLVMContextRef context = LLVMGetModuleContext(llvm);
    *module = (Module){
        .llvm = llvm,
        .context = context,
        .layout = LLVMGetModuleDataLayout(llvm),
        .builder = LLVMCreateBuilderInContext(context),
        .pointer = LLVMPointerType(LLVMInt8TypeInContext(context), 0),
        .word = LLVMInt64TypeInContext(context),
    };
    for (Value *each = LLVMGetFirstFunction(llvm); each; each = LLVMGetNextFunction(each)) {
        if (LLVMIsDeclaration(each) || has_attribute(each, "naked")) continue;
        Function *function = read_function(module, each);
        list_add(&module->functions, function);
        map_put(&module->functions_by_value, each, 0, function);
    }
}

void module_close(Module *module) {
    LLVMDisposeBuilder(module->builder);
}

Function *function_of(const Module *module, Value *value) {
    if (LLVMIsAArgument(value))
        value = LLVMGetParamParent(value);
    else if (LLVMIsAInstruction(value))
        value = LLVMGetBasicBlockParent(LLVMGetInstructionParent(value));
    return map_get(&module->functions_by_value, value, 0);
}
