#include "instrument/plugins/loop_conditions.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace {

constexpr char IDLE_USE[] = "lpc.idle_use";

/* A bound such as `vector->end - vector->begin` takes this many instructions at -O0. */
constexpr unsigned DEEPEST_BOUND = 6;

/* What an operand does from one turn to the next. */
enum class Change { NONE, COUNTS, ANY };

/* A constant step, as in `i++`, `n >>= 1` or `n /= 10`. Returns what it is applied to, or null. */
Value *stepped_value(Value *value, const Loop &loop) {
    auto *step = dyn_cast<BinaryOperator>(value);
    if (!step || !loop.isLoopInvariant(step->getOperand(1))) return nullptr;
    const bool counts = step->isShift() || step->isIntDivRem() ||
                        step->getOpcode() == Instruction::Add ||
                        step->getOpcode() == Instruction::Sub;
    return counts ? step->getOperand(0) : nullptr;
}

bool is_counter(PHINode *phi, const Loop &loop) {
    return all_of(phi->incoming_values(), [&](Value *value) {
        return phi->getParent() == loop.getHeader() &&
               (loop.isLoopInvariant(value) || stepped_value(value, loop) == phi);
    });
}

/* Without optimization, a counter lives in memory. */
Change change_in_memory(Value *address, const Loop &loop) {
    Change change = Change::NONE;
    for (User *user : address->users()) {
        auto *store = dyn_cast<StoreInst>(user);
        if (!store || store->getPointerOperand() != address || !loop.contains(store)) continue;
        Value *old = stepped_value(store->getValueOperand(), loop);
        if (!old || !match(old, m_Load(m_Specific(address)))) return Change::ANY;
        change = Change::COUNTS;
    }
    return change;
}

Change change_of(Value *value, const Loop &loop, unsigned depth = 0) {
    if (loop.isLoopInvariant(value)) return Change::NONE;
    if (depth == DEEPEST_BOUND) return Change::ANY;
    if (auto *phi = dyn_cast<PHINode>(value))
        return is_counter(phi, loop) ? Change::COUNTS : Change::ANY;
    Change change = Change::NONE;
    for (Value *operand : cast<Instruction>(value)->operands())
        change = std::max(change, change_of(operand, loop, depth + 1));
    /* What is fetched with a counter, as `data[i]` is, is data. */
    if (change != Change::NONE && isa<LoadInst, CallBase>(value)) return Change::ANY;
    auto *load = dyn_cast<LoadInst>(value);
    return load ? change_in_memory(load->getPointerOperand(), loop) : change;
}

/* The end of a string or of a file: mutation finds those unaided, and such loops are hot. No byte
 * can equal EOF either, so the solver would spend its whole budget there. */
bool tests_for_end(ICmpInst *comparison) {
    if (match(comparison->getOperand(1), m_AllOnes())) return true;
    Value *tested = comparison->getOperand(0);
    if (isa<ZExtInst, SExtInst>(tested)) tested = cast<CastInst>(tested)->getOperand(0);
    return match(comparison->getOperand(1), m_Zero()) &&
           tested->getType()->getScalarSizeInBits() <= 8;
}

/* In `i < vector->size`, the size is taken not to change. But with no counter on the other side, as
 * in `parser->token != END`, what is read anew in each turn is what ends the loop. */
bool only_counts(ICmpInst *comparison, const Loop &loop) {
    return std::max(change_of(comparison->getOperand(0), loop),
                    change_of(comparison->getOperand(1), loop)) == Change::COUNTS;
}

/* SanitizerCoverage also takes a branch for a loop's end if one more block lies between. */
bool closes_loop(BasicBlock *block, const DominatorTree &dominators) {
    return any_of(successors(block), [&](BasicBlock *next) {
        BasicBlock *after = next->getUniqueSuccessor();
        return dominators.dominates(next, block) || (after && dominators.dominates(after, block));
    });
}

} // namespace

void expose_loop_conditions(Function &function) {
    const DominatorTree dominators(function);
    const LoopInfo loops(dominators);
    for (BasicBlock &block : function) {
        const Loop *loop = loops.getLoopFor(&block);
        auto *branch = dyn_cast<BranchInst>(block.getTerminator());
        if (!loop || !branch || !branch->isConditional()) continue;
        auto *comparison = dyn_cast<ICmpInst>(branch->getCondition());
        if (!comparison || !comparison->hasOneUse() ||
            !comparison->getOperand(0)->getType()->isIntegerTy() ||
            !closes_loop(&block, dominators) || tests_for_end(comparison) ||
            only_counts(comparison, *loop))
            continue;
        cast<Instruction>(IRBuilder<>(branch).CreateFreeze(comparison))
            ->setMetadata(IDLE_USE, MDNode::get(function.getContext(), {}));
    }
}

std::vector<Instruction *> take_loop_conditions(Function &function) {
    std::vector<Instruction *> conditions;
    for (Instruction &use : make_early_inc_range(instructions(function))) {
        if (!isa<FreezeInst>(use) || !use.getMetadata(IDLE_USE) || !use.use_empty()) continue;
        if (auto *condition = dyn_cast<ICmpInst>(use.getOperand(0)))
            conditions.push_back(condition);
        use.eraseFromParent();
    }
    return conditions;
}
