/* A function's loops and dominators, which LLVM's C API does not offer. A loop here is a largest
 * set of blocks that all reach each other, so one made of computed gotos counts, and inner loops
 * belong to the outermost. */
#pragma once

#include "ir.h"

typedef struct Block {
    LLVMBasicBlockRef llvm;
    size_t order; /* a block comes before its successors, except along an edge that closes a loop */
    List predecessors;
    struct Block *dominator; /* the nearest block that every path to this one passes */
    struct Block *loop;      /* its first block, or NULL */
    bool starts_round;       /* an edge leads back to it */
} Block;

typedef struct {
    List blocks; /* those that can run, in order */
    Map blocks_by_value;
} Flow;

Flow flow_of(Value *function);

/* NULL if the value is no instruction, or one that cannot run. */
Block *flow_block(const Flow *flow, Value *instruction);
Block *flow_loop(const Flow *flow, Value *instruction);

/* Whether `value` has been computed on every path to the instruction. */
bool flow_dominates(const Flow *flow, Value *value, Value *instruction);
