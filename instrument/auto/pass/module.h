/* What the pass knows of the module and of each function that it defines. */
#pragma once

#include "flow.h"

typedef struct {
    LLVMModuleRef llvm;
    LLVMContextRef context;
    LLVMTargetDataRef layout;
    LLVMBuilderRef builder;
    LLVMTypeRef pointer, word; /* void * and uint64_t */
    List functions;
    Map functions_by_value;
    Map links;   /* for fetch.c */
    Map shadows; /* for shadow.c */
    List sites;  /* for emit.c */
} Module;

typedef struct {
    Module *module;
    Value *llvm;
    Flow flow;
    List instructions; /* those that can run, as they were before the pass */
    Map writes;        /* for cells.c */
    List dispatches;
    bool is_untraced;    /* it has asked for no coverage */
    bool has_step;       /* it has a hand-written LPC_STEP */
    bool holds_handlers; /* it carries out a guest's instructions */
} Function;

void module_open(Module *module, LLVMModuleRef llvm);
void module_close(Module *module);

/* The function that the value is, or whose instruction or argument it is. NULL if there is none, or
 * if it is defined elsewhere. */
Function *function_of(const Module *module, Value *value);
