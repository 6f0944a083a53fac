/* Makes SanitizerCoverage trace the comparisons that close a loop, unless they only count turns.
 *
 * It leaves out a comparison whose only use is a branch back to a loop's head. So such a comparison
 * is given a second, idle use beforehand. Whether a function is traced at all remains its decision.
 */
#pragma once

#include <llvm/IR/Function.h>

/* Before SanitizerCoverage. */
void expose_loop_conditions(llvm::Function &function);

/* After it: removes the idle uses, and returns the comparisons that had them. */
std::vector<llvm::Instruction *> take_loop_conditions(llvm::Function &function);
