#include "fetch.h"

#include "callers.h"

enum {
    LONGEST_WAY = 64,       /* in links */
    MOST_HELPER_BLOCKS = 8, /* a longer function does more than fetch */
    MISSES_PER_FETCH = 2,   /* such as a first value, and one for the end of the code */
    OPCODE_BITS = 8,
    WIDE_OPCODE_BITS = 16,
};

typedef struct {
    Module *module;
    Fetch *fetch;
    Map seen, open; /* `open` has the values on the way here, with the `sums` before each */
    size_t misses;
    bool counts; /* the value is computed from itself, as a pc is and an opcode is not */
} Search;

static bool is_sum(Value *value) {
    LLVMOpcode opcode = opcode_of(value);
    return opcode == LLVMAdd || opcode == LLVMSub || opcode == LLVMGetElementPtr;
}

static void follow(Search *search, Value *value, size_t length, size_t sums) {
    size_t sums_before = (size_t)map_get(&search->open, value, 0);
    search->counts |= sums_before && sums_before != sums;
    if (search->counts || !map_visit(&search->seen, value)) return;

    Fetch *fetch = search->fetch;
    Link link = length < LONGEST_WAY ? *fetch_link(search->module, value) : (Link){0};
    map_put(&search->open, value, 0, (void *)sums);
    switch (link.kind) {
    case LINK_NONE: search->misses += !LLVMIsUndef(value); break;
    case LINK_FETCH:
        list_add(&fetch->loads, value);
        motion_add(&fetch->motion, function_of(search->module, value), link.from);
        break;
    case LINK_TABLE:
        if (!fetch->table) fetch->table = link.table;
        follow(search, link.from, length + 1, sums + 1);
        break;
    case LINK_COMPUTED: follow(search, link.from, length + 1, sums + is_sum(value)); break;
    case LINK_CHOICE: {
        List choices = choices_of(value);
        FOR_EACH (Value, choice, choices) follow(search, choice, length + 1, sums);
        break;
    }
    case LINK_HANDED:
        fetch->crosses_call |= !LLVMIsALoadInst(value);
        FOR_EACH (Handover, handover, *link.handovers)
            follow(search, handover->value, length + 1, sums);
        break;
    }
    map_put(&search->open, value, 0, NULL);
}

bool fetch_find(Module *module, Value *selector, Fetch *fetch) {
    *fetch = (Fetch){0};
    Search search = {.module = module, .fetch = fetch};
    follow(&search, selector, 0, 1);
    return fetch->loads.count && !search.counts &&
           search.misses <= MISSES_PER_FETCH * fetch->loads.count;
}

static bool is_fetched(Module *module, Value *value) {
    return !LLVMIsConstant(value) && fetch_find(module, value, &(Fetch){0});
}

static Link handed(List *handovers) {
    return (Link){handovers->count ? LINK_HANDED : LINK_NONE, .handovers = handovers};
}

static Link link_argument(const Function *function, Value *argument) {

    List calls = callers_calls(function), *handovers = NEW(List, 0);
    FOR_EACH (Value, call, calls)
        if (!function_of(function->module, call)->has_step)
            list_add(handovers, NEW(Handover, call, LLVMGetOperand(call, position_of(argument))));
    return handed(handovers);
}

static Link link_result(const Function *helper) {
    if (!helper || helper->has_step || helper->flow.blocks.count > MOST_HELPER_BLOCKS)
        return (Link){0};
    List *handovers = NEW(List, 0);
    FOR_EACH (Value, each, helper->instructions) {
        if (!LLVMIsAReturnInst(each) || !LLVMGetNumOperands(each)) continue;
        /* Nothing may come between a tail call that is required and its return. */
        Value *result = LLVMGetOperand(each, 0), *call = LLVMIsACallInst(strip_casts(result));
        if (call && LLVMIsTailCall(call)) return (Link){0};
        list_add(handovers, NEW(Handover, each, result));
    }
    return handed(handovers);
}

/* At -O0, `Instruction in = code[pc]` is a call of memcpy. */
static void add_copies(Value *local, List *handovers) {
    FOR_EACH_USE (use, local) {
        Value *user = LLVMGetUser(use);
        if (LLVMIsABitCastInst(user)) add_copies(user, handovers);
        if (LLVMIsAMemCpyInst(user) && LLVMGetOperand(user, 0) == local)
            list_add(handovers, NEW(Handover, user, user));
    }
}

static Link link_variable(const Function *function, Cell cell) {
    List stores = cell_stores(function, cell);
    Value *key = stores.count ? stores.items[0] : cell.root;
    List *handovers = map_get(&function->module->links, key, LINK_HANDED);
    if (handovers) return handed(handovers);

    map_put(&function->module->links, key, LINK_HANDED, handovers = NEW(List, 0));
    FOR_EACH (Value, store, stores)
        list_add(handovers, NEW(Handover, store, LLVMGetOperand(store, 0)));
    if (LLVMIsAAllocaInst(cell.root) && !cell.is_indirect) add_copies(cell.root, handovers);
    return handed(handovers);
}

static Value *last_store_in_block(const Function *function, Cell cell, Value *load) {
    Value *last = NULL;
    List stores = cell_stores(function, cell);
    FOR_EACH (Value, store, stores)
        if (LLVMGetInstructionParent(store) == LLVMGetInstructionParent(load) &&
            flow_dominates(&function->flow, store, load))
            last = store;
    return last;
}

static bool is_narrow(const Function *function, Value *index, unsigned bits) {
    index = plain_value(function, index);
    int64_t mask;
    if (opcode_of(index) == LLVMAnd && is_number(LLVMGetOperand(index, 1), &mask))
        return mask >= 0 && mask < 1 << bits;
    return integer_bits(index) && integer_bits(index) <= bits;
}

/* Both table[opcode] and code[pc] are loads at an index, and a jump loads a pc from the code too.
 * It is a table if it is a global, or if its index is as narrow as an opcode. */
static Link link_table(const Function *function, Value *address, bool holds_pointers) {
    unsigned bits = holds_pointers ? WIDE_OPCODE_BITS : OPCODE_BITS;
    List indexes = {0};
    Value *table = plain_value(function, strip_indexes(address, &indexes));
    FOR_EACH (Value, index, indexes)
        if ((LLVMIsAGlobalVariable(table) || is_narrow(function, index, bits)) &&
            is_fetched(function->module, index))
            return (Link){LINK_TABLE, index, .table = table};
    return (Link){0};
}

/* The optimizer may merge look-ups in a global table into one load, from a phi of their addresses.
 */
static bool chooses_among_rows(Value *address) {
    Map seen = {0};
    Value *table = NULL;
    List choices = choices_of(address);
    FOR_EACH (Value, choice, choices) {
        if (!map_visit(&seen, choice)) continue;
        List further = choices_of(choice);
        FOR_EACH (Value, each, further) list_add(&choices, each);
        if (further.count) continue;
        Value *base = strip_indexes(choice, &(List){0});
        if (!LLVMIsAGlobalVariable(base) || (table && base != table)) return false;
        table = base;
    }
    return table;
}

static Link link_load(const Function *function, Value *load) {
    Value *address = LLVMGetOperand(load, 0);
    if (!is_pointer(address)) return (Link){0};
    Cell cell = cell_at(function, address);
    Value *store = last_store_in_block(function, cell, load);
    if (store) return (Link){LINK_COMPUTED, .from = LLVMGetOperand(store, 0)};

    Link table = link_table(function, address, is_pointer(load));
    if (table.kind) return table;
    if (chooses_among_rows(strip_casts(address)) && is_fetched(function->module, address))
        return (Link){LINK_COMPUTED, .from = address};

    Motion motion = {0};
    motion_add(&motion, function, address);
    bool is_variable = cell_stores(function, cell).count && !motion.in_loop && !motion.steps;
    if (is_variable || !motion_exists(motion)) return link_variable(function, cell);
    return (Link){cell_is_stepped(function, cell) ? LINK_NONE : LINK_FETCH, .from = address};
}

/* Of `opcode | is_tracing` or `&&first + offsets[opcode]`, the operand that was fetched. */
static Link link_operand(Module *module, Value *value) {
    List variables = {0};
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
        if (!LLVMIsConstant(LLVMGetOperand(value, i)))
            list_add(&variables, LLVMGetOperand(value, i));
    /* A jump adds a fetched distance to the pc, and the sum is no opcode. */
    if (is_sum(value) && variables.count > 1)
        FOR_EACH (Value, operand, variables)
            if (!is_fetched(module, operand)) return (Link){0};
    FOR_EACH (Value, operand, variables)
        if (variables.count == 1 || is_fetched(module, operand))
            return (Link){LINK_COMPUTED, .from = operand};
    return (Link){0};
}

static Link link_value(Module *module, Value *value) {
    const Function *function = LLVMIsConstant(value) ? NULL : function_of(module, value);
    if (!function) return (Link){0};
    if (LLVMIsAArgument(value) && integer_bits(value)) return link_argument(function, value);
    if (!flow_block(&function->flow, value)) return (Link){0};
    if (LLVMIsAMemCpyInst(value)) return (Link){LINK_FETCH, .from = LLVMGetOperand(value, 1)};
    if (!integer_bits(value) && !is_pointer(value)) return (Link){0};

    if (LLVMIsALoadInst(value)) return link_load(function, value);
    if (LLVMIsAPHINode(value) || LLVMIsASelectInst(value)) return (Link){.kind = LINK_CHOICE};
    if (LLVMIsAGetElementPtrInst(value) && LLVMIsAGlobalVariable(strip_indexes(value, &(List){0})))
        return link_table(function, value, false);
    /* The optimizer rotates the selector of a switch whose cases are spaced evenly. */
    if (LLVMIsAIntrinsicInst(value) || LLVMIsABinaryOperator(value) || LLVMIsACastInst(value) ||
        LLVMIsAFreezeInst(value) || LLVMIsAGetElementPtrInst(value))
        return link_operand(module, value);
    if (LLVMIsACallInst(value) && callee_of(value) && !is_followed_by_return(value))
        return link_result(function_of(module, callee_of(value)));
    return (Link){0};
}

/* Finding a link may lead back to the same value, which has none until then. */
const Link *fetch_link(Module *module, Value *value) {
    Link *link = map_get(&module->links, value, 0);
    if (link) return link;
    map_put(&module->links, value, 0, link = NEW(Link, 0));
    *link = link_value(module, value);
    return link;
}
