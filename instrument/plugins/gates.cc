/* A clang plugin that puts each comparison callback behind a gate; see instrument/gates.h. */
#include <llvm/Config/llvm-config.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Passes/PassPlugin.h>
#include <llvm/Support/Regex.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "instrument/gates.h"

using namespace llvm;

namespace {

/* So that the callbacks are laid out, and registers are spilled, away from the usual path. */
constexpr uint32_t ODDS_AGAINST_LOGGING = 1 << 20;

std::vector<CallInst *> find_callbacks(Module &module) {
    const Regex pattern("^__sanitizer_cov_trace_((const_)?cmp[1248]|div[48]|switch)$");
    SmallPtrSet<const Function *, 16> callbacks;
    for (const Function &function : module)
        if (pattern.match(function.getName())) callbacks.insert(&function);

    std::vector<CallInst *> calls;
    for (Function &function : module)
        for (Instruction &instruction : instructions(function))
            if (auto *call = dyn_cast<CallInst>(&instruction))
                if (callbacks.contains(call->getCalledFunction())) calls.push_back(call);
    return calls;
}

/* The engine's definition wins over this weak one. Where it cannot, as beside another fuzzer's
 * runtime or in a library that binds its own symbols, the gates stay open. */
GlobalVariable *define_gates(Module &module) {
    const std::vector<uint64_t> open(GATE_COUNT, GATE_OPEN);
    Constant *contents = ConstantDataArray::get(module.getContext(), open);
    auto *gates = cast<GlobalVariable>(module.getOrInsertGlobal(GATES_SYMBOL, contents->getType()));
    gates->setInitializer(contents);
    gates->setLinkage(GlobalValue::WeakAnyLinkage);
    gates->setAlignment(Align(alignof(int64_t)));
    gates->setDSOLocal(module.getPICLevel() == PICLevel::NotPIC ||
                       module.getPIELevel() != PIELevel::Default);
    return gates;
}

void put_behind_gate(CallInst *call, GlobalVariable *gates, unsigned index) {
    IRBuilder<> builder(call);
    Value *gate = builder.CreateConstInBoundsGEP2_32(gates->getValueType(), gates, 0, index);
    Value *count =
        builder.CreateAdd(builder.CreateLoad(builder.getInt64Ty(), gate), builder.getInt64(1));
    builder.CreateStore(count, gate);
    Value *is_open = builder.CreateICmpSLT(count, builder.getInt64(0));
    MDNode *odds = MDBuilder(call->getContext()).createBranchWeights(1, ODDS_AGAINST_LOGGING);
    call->moveBefore(SplitBlockAndInsertIfThen(is_open, call, false, odds));
}

struct Gates : PassInfoMixin<Gates> {
    static PreservedAnalyses run(Module &module, ModuleAnalysisManager & /*unused*/) {
        const std::vector<CallInst *> calls = find_callbacks(module);
        /* Bitcode may come through clang twice, as with -save-temps. */
        if (calls.empty() || module.getNamedGlobal(GATES_SYMBOL)) return PreservedAnalyses::all();
        GlobalVariable *gates = define_gates(module);
        /* From the end, so that each split moves only a few instructions to the new block. */
        for (size_t i = calls.size(); i-- > 0;) put_behind_gate(calls[i], gates, i % GATE_COUNT);
        return PreservedAnalyses::none();
    }

    static bool isRequired() {
        return true;
    }
};

/* This must run after the sanitizers, but clang registers them after its plugins. They are in
 * place by the time that it starts to build the pipeline. */
void register_pass(PassBuilder &builder) {
    builder.registerPipelineStartEPCallback([&builder](ModulePassManager &, auto...) {
        builder.registerOptimizerLastEPCallback(
            [](ModulePassManager &passes, auto...) { passes.addPass(Gates()); });
    });
}

} // namespace

extern "C" LLVM_EXTERNAL_VISIBILITY PassPluginLibraryInfo llvmGetPassPluginInfo() {
    return {LLVM_PLUGIN_API_VERSION, "lpc-gates", LLVM_VERSION_STRING, register_pass};
}
