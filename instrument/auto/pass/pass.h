/* The pass behind -flpc-auto. It guesses where a module interprets a guest, and puts in the calls
 * of instrument/auto/calls.h. It adds no block and no branch, so a target keeps its edges. */
#pragma once

#include <llvm-c/Types.h>

void pass_run(LLVMModuleRef module);
