/* A clang plugin that puts each comparison callback behind a gate, and counts the work that
 * comparisons miss; see instrument/gates.h. It also has the conditions of loops traced. */
#include <llvm/Analysis/CFG.h>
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
#include "instrument/plugins/loop_conditions.h"

using namespace llvm;

namespace {

constexpr char CALLBACKS[] = "^__sanitizer_cov_trace_((const_)?cmp[1248]|div[48]|switch)$";
constexpr char BULK_FUNCTIONS[] = "^(llvm\\.|__[amt]san_)?mem(cpy|move|set)(\\.|$)";

constexpr unsigned OTHER_WORK = offsetof(Gates, other_work) / sizeof(uint64_t);

/* So that the callbacks are laid out, and registers are spilled, away from the usual path. */
constexpr uint32_t ODDS_AGAINST_LOGGING = 1 << 20;

using FunctionSet = SmallPtrSet<const Function *, 16>;

FunctionSet functions_named(const Module &module, const Regex &pattern) {
    FunctionSet found;
    for (const Function &function : module)
        if (pattern.match(function.getName())) found.insert(&function);
    return found;
}

std::vector<CallInst *> calls_of(const FunctionSet &callees, Function &caller) {
    std::vector<CallInst *> calls;
    for (Instruction &instruction : instructions(caller))
        if (auto *call = dyn_cast<CallInst>(&instruction))
            if (callees.contains(call->getCalledFunction())) calls.push_back(call);
    return calls;
}

/* Only -fPIC code is compiled to reach a variable in another module. */
bool is_for_library(const Module &module) {
    return module.getPICLevel() != PICLevel::NotPIC && module.getPIELevel() == PIELevel::Default;
}

const char *gates_symbol(const Module &module) {
    return is_for_library(module) ? GATES_SYMBOL : LOCAL_GATES_SYMBOL;
}

/* The engine's definition wins over this weak one. Where it cannot, as beside another fuzzer's
 * runtime or in a library that binds its own symbols, the gates stay open. */
GlobalVariable *define_gates(Module &module) {
    const std::vector<uint64_t> open(sizeof(Gates) / sizeof(uint64_t), GATE_OPEN);
    Constant *contents = ConstantDataArray::get(module.getContext(), open);
    auto *gates =
        cast<GlobalVariable>(module.getOrInsertGlobal(gates_symbol(module), contents->getType()));
    gates->setInitializer(contents);
    gates->setLinkage(GlobalValue::WeakAnyLinkage);
    gates->setAlignment(Align(alignof(Gates)));
    if (!is_for_library(module)) gates->setVisibility(GlobalValue::HiddenVisibility);
    return gates;
}

/* Returns the counter's new value. */
Value *add_to_counter(IRBuilder<> &builder, GlobalVariable *gates, unsigned index, Value *amount) {
    Value *counter = builder.CreateConstInBoundsGEP2_32(gates->getValueType(), gates, 0, index);
    Value *sum = builder.CreateAdd(builder.CreateLoad(builder.getInt64Ty(), counter), amount);
    builder.CreateStore(sum, counter);
    return sum;
}

void put_behind_gate(CallInst *call, GlobalVariable *gates, unsigned index) {
    IRBuilder<> builder(call);
    Value *count = add_to_counter(builder, gates, index, builder.getInt64(1));
    Value *is_open = builder.CreateICmpSLT(count, builder.getInt64(0));
    MDNode *odds = MDBuilder(call->getContext()).createBranchWeights(1, ODDS_AGAINST_LOGGING);
    call->moveBefore(SplitBlockAndInsertIfThen(is_open, call, false, odds));
}

using BlockSet = SmallPtrSet<const BasicBlock *, 16>;

void find_traced_conditions(Function &function, const FunctionSet &callbacks, BlockSet &blocks) {
    for (Instruction *condition : take_loop_conditions(function))
        if (auto *call = dyn_cast_or_null<CallInst>(condition->getPrevNode()))
            if (callbacks.contains(call->getCalledFunction())) blocks.insert(call->getParent());
}

/* Where the comparison that closes a loop is traced, its gate counts the turns already. A block
 * with an edge counter may follow it. */
void count_turns(Function &function, const BlockSet &traced, GlobalVariable *gates) {
    SmallVector<std::pair<const BasicBlock *, const BasicBlock *>> back_edges;
    FindFunctionBackedges(function, back_edges);
    BlockSet heads;
    for (auto [from, to] : back_edges)
        if (!traced.contains(from) && !traced.contains(from->getSinglePredecessor()))
            heads.insert(to);
    for (BasicBlock &block : function) {
        if (!heads.contains(&block)) continue;
        IRBuilder<> builder(&*block.getFirstInsertionPt());
        add_to_counter(builder, gates, OTHER_WORK, builder.getInt64(1));
    }
}

void count_bytes(CallInst *call, GlobalVariable *gates) {
    Value *size = call->arg_size() > 2 ? call->getArgOperand(2) : nullptr;
    if (!size || !size->getType()->isIntegerTy(64)) return;
    IRBuilder<> builder(call);
    Value *work = builder.CreateLShr(size, Log2_32(BULK_BYTES_PER_WORK));
    if (work != builder.getInt64(0)) add_to_counter(builder, gates, OTHER_WORK, work);
}

struct GatesPass : PassInfoMixin<GatesPass> {
    static PreservedAnalyses run(Module &module, ModuleAnalysisManager & /*unused*/) {
        const FunctionSet callbacks = functions_named(module, Regex(CALLBACKS));
        const FunctionSet bulk_functions = functions_named(module, Regex(BULK_FUNCTIONS));
        BlockSet traced;
        for (Function &function : module) find_traced_conditions(function, callbacks, traced);
        /* Bitcode may come through clang twice, as with -save-temps. */
        if (callbacks.empty() || module.getNamedGlobal(gates_symbol(module)))
            return PreservedAnalyses::none();

        GlobalVariable *gates = define_gates(module);
        unsigned gated = 0;
        for (Function &function : module) {
            if (function.isDeclaration() || function.hasFnAttribute(Attribute::NoSanitizeCoverage))
                continue;
            count_turns(function, traced, gates);
            for (CallInst *call : calls_of(bulk_functions, function)) count_bytes(call, gates);
            /* From the end, so that each split moves only a few instructions to the new block. */
            const std::vector<CallInst *> calls = calls_of(callbacks, function);
            for (CallInst *call : reverse(calls))
                put_behind_gate(call, gates, gated++ % GATE_COUNT);
        }
        return PreservedAnalyses::none();
    }

    static bool isRequired() {
        return true;
    }
};

struct LoopConditionsPass : PassInfoMixin<LoopConditionsPass> {
    static PreservedAnalyses run(Module &module, ModuleAnalysisManager & /*unused*/) {
        for (Function &function : module)
            if (!function.isDeclaration()) expose_loop_conditions(function);
        return PreservedAnalyses::none();
    }

    static bool isRequired() {
        return true;
    }
};

/* One pass must run before the sanitizers and one after, but clang registers them after its
 * plugins. They are in place by the time that it starts to build the pipeline. */
void register_passes(PassBuilder &builder) {
    builder.registerOptimizerLastEPCallback(
        [](ModulePassManager &passes, auto...) { passes.addPass(LoopConditionsPass()); });
    builder.registerPipelineStartEPCallback([&builder](ModulePassManager &, auto...) {
        builder.registerOptimizerLastEPCallback(
            [](ModulePassManager &passes, auto...) { passes.addPass(GatesPass()); });
    });
}

} // namespace

extern "C" LLVM_EXTERNAL_VISIBILITY PassPluginLibraryInfo llvmGetPassPluginInfo() {
    return {LLVM_PLUGIN_API_VERSION, "lpc-gates", LLVM_VERSION_STRING, register_passes};
}
