#include "flow.h"

typedef struct {
    Block *block;
    unsigned next_successor;
} Visit;

static Block *add_block(Flow *flow, List *path, LLVMBasicBlockRef llvm) {
    Block *block = NEW(Block, .llvm = llvm);
    map_put(&flow->blocks_by_value, llvm, 0, block);
    list_add(path, NEW(Visit, .block = block));
    return block;
}

/* Depth first, without recursion, since generated code can have very long paths. */
static void order_blocks(Flow *flow, Value *function) {
    List path = {0}, finished = {0};
    add_block(flow, &path, LLVMGetEntryBasicBlock(function));
    while (path.count) {
        Visit *visit = path.items[path.count - 1];
        Value *jump = LLVMGetBasicBlockTerminator(visit->block->llvm);
        if (visit->next_successor == LLVMGetNumSuccessors(jump)) {
            list_add(&finished, visit->block);
            path.count--;
            continue;
        }
        LLVMBasicBlockRef next = LLVMGetSuccessor(jump, visit->next_successor++);
        Block *successor = map_get(&flow->blocks_by_value, next, 0);
        if (!successor) successor = add_block(flow, &path, next);
        list_add(&successor->predecessors, visit->block);
    }
    while (finished.count) list_add(&flow->blocks, finished.items[--finished.count]);
    for (size_t i = 0; i < flow->blocks.count; i++) ((Block *)flow->blocks.items[i])->order = i;
}

/* Kosaraju's algorithm: a loop is the later blocks that reach its first one. */
static void find_loops(Flow *flow) {
    FOR_EACH (Block, first, flow->blocks) {
        FOR_EACH (Block, predecessor, first->predecessors)
            first->starts_round |= predecessor->order >= first->order;
        if (first->loop || !first->starts_round) continue;
        List members = {0};
        first->loop = first;
        list_add(&members, first);
        FOR_EACH (Block, member, members)
            FOR_EACH (Block, predecessor, member->predecessors) {
                if (predecessor->loop || predecessor->order < first->order) continue;
                predecessor->loop = first;
                list_add(&members, predecessor);
            }
    }
}

static Block *common_dominator(Block *a, Block *b) {
    while (a != b)
        if (a->order > b->order)
            a = a->dominator;
        else
            b = b->dominator;
    return a;
}

/* Cooper, Harvey and Kennedy's algorithm. */
static void find_dominators(Flow *flow) {
    for (bool changed = true; changed;) {
        changed = false;
        FOR_EACH (Block, block, flow->blocks) {
            Block *dominator = NULL;
            FOR_EACH (Block, predecessor, block->predecessors)
                if (predecessor->dominator || predecessor->order == 0)
                    dominator = dominator ? common_dominator(dominator, predecessor) : predecessor;
            changed |= dominator != block->dominator;
            block->dominator = dominator;
        }
    }
}

Flow flow_of(Value *function) {
    Flow flow = {0};
    order_blocks(&flow, function);
    find_loops(&flow);
    find_dominators(&flow);
    return flow;
}

Block *flow_block(const Flow *flow, Value *instruction) {
    if (!LLVMIsAInstruction(instruction)) return NULL;
    return map_get(&flow->blocks_by_value, LLVMGetInstructionParent(instruction), 0);
}

Block *flow_loop(const Flow *flow, Value *instruction) {
    Block *block = flow_block(flow, instruction);
    return block ? block->loop : NULL;
}

bool flow_dominates(const Flow *flow, Value *value, Value *instruction) {
    if (!LLVMIsAInstruction(value)) return true;
    Block *first = flow_block(flow, value), *second = flow_block(flow, instruction);
    /* An invoke has no value on the path that an exception takes. */
    if (!first || !second || LLVMIsAInvokeInst(value)) return false;
    if (first != second) return common_dominator(first, second) == first;
    while (value && value != instruction) value = LLVMGetNextInstruction(value);
    return value;
}
