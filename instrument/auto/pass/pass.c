#include "pass.h"

#include <string.h>

#include "allocations.h"
#include "cells.h"
#include "comparisons.h"
#include "dispatch.h"
#include "states.h"

/* Bitcode may come through clang twice, as with -save-temps. */
static bool mark_as_done(LLVMModuleRef module) {
    static const char mark[] = "lpc.auto";
    if (LLVMGetNamedMetadata(module, mark, strlen(mark))) return false;
    LLVMGetOrInsertNamedMetadata(module, mark, strlen(mark));
    return true;
}

void pass_run(LLVMModuleRef llvm_module) {
    if (!mark_as_done(llvm_module)) return;
    Module module;
    module_open(&module, llvm_module);
    FOR_EACH (Function, function, module.functions) cells_index(function);

    /* A dispatch looks into its callers, callees and handlers, so all are found before any call is
     * put in. */
    FOR_EACH (Function, function, module.functions) dispatch_find(function);
    FOR_EACH (Function, function, module.functions) {
        states_report_rows(function);
        states_report_modes(function);
        comparisons_report(function);
        allocations_report(function);
    }
    FOR_EACH (Function, function, module.functions) dispatch_report(function);

    module_close(&module);
    collections_free_all();
}
