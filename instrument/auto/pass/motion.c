#include "motion.h"

/* The variables of an address are near it, and a large interpreter's phis all lead to each other.
 */
enum { MOST_VALUES = 48 };

static bool is_local(Cell cell) {
    return LLVMIsAAllocaInst(cell.root) && !cell.is_indirect;
}

static void add_load(Motion *motion, const Function *function, Value *load, List *pending) {
    Cell cell = cell_accessed(function, load);
    List stores = cell_stores(function, cell);
    FOR_EACH (Value, store, stores) {
        int64_t step;
        motion->in_loop |= flow_loop(&function->flow, store) != NULL;
        motion->steps |= !is_local(cell) && cell_is_stepped_by(function, store, &step);
        if (is_local(cell)) list_add(pending, LLVMGetOperand(store, 0));
    }
    if (is_local(cell) && stores.count) return;
    /* A function that the loop calls may write it. */
    motion->in_loop |= flow_loop(&function->flow, load) != NULL;
    motion->from_memory = true;
}

void motion_add(Motion *motion, const Function *function, Value *address) {
    Map seen = {0};
    List pending = {0};
    list_add(&pending, address);
    FOR_EACH (Value, next, pending) {
        Value *value = plain_value(function, next);
        if (seen.count == MOST_VALUES) return;
        if (LLVMIsConstant(value) || LLVMIsAAllocaInst(value) || !map_visit(&seen, value)) continue;
        Block *block = flow_block(&function->flow, value);
        if (LLVMIsAArgument(value) || LLVMIsALoadInst(value) || LLVMIsAPHINode(value))
            list_add(&motion->variables, value);

        if (LLVMIsAArgument(value)) {
            motion->from_argument = true;
        } else if (!block) {
            continue;
        } else if (LLVMIsALoadInst(value)) {
            add_load(motion, function, value, &pending);
        } else if (is_call(value)) {
            motion->in_loop |= block->loop != NULL;
            motion->from_memory = true;
        } else {
            motion->in_loop |= LLVMIsAPHINode(value) && block->loop;
            for (int i = LLVMIsASelectInst(value) != NULL; i < LLVMGetNumOperands(value); i++)
                list_add(&pending, LLVMGetOperand(value, i));
        }
    }
}
