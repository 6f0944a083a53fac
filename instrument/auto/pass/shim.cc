/* LLVM's C API cannot register a pass, so this much is C++. */
#include <llvm/Config/llvm-config.h>
#include <llvm/IR/Module.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Passes/PassPlugin.h>

extern "C" {
#include "pass.h"
}

namespace {

struct LpcAuto : llvm::PassInfoMixin<LpcAuto> {
    static llvm::PreservedAnalyses run(llvm::Module &module, llvm::ModuleAnalysisManager &) {
        pass_run(llvm::wrap(&module));
        return llvm::PreservedAnalyses::none();
    }

    static bool isRequired() {
        return true;
    }
};

/* Clang registers plugins first, so this runs after the optimizer and before the sanitizers. */
void register_pass(llvm::PassBuilder &builder) {
    builder.registerOptimizerLastEPCallback(
        [](llvm::ModulePassManager &passes, auto...) { passes.addPass(LpcAuto()); });
}

} // namespace

extern "C" LLVM_EXTERNAL_VISIBILITY llvm::PassPluginLibraryInfo llvmGetPassPluginInfo() {
    return {LLVM_PLUGIN_API_VERSION, "lpc-auto", LLVM_VERSION_STRING, register_pass};
}
