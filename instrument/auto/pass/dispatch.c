#include "dispatch.h"

#include "callers.h"
#include "emit.h"
#include "height.h"
#include "instrument/auto/calls.h"
#include "names.h"
#include "shadow.h"

/* The weaker the other evidence, the more ways a jump needs. */
enum {
    FEWEST_WAYS_IN_TREE = 4,
    FEWEST_WAYS_IN_LOOP = 6,
    FEWEST_WAYS_IN_CALLEE = 12,
};

static bool is_switch(const Jump *jump) {
    return LLVMIsASwitchInst(jump->instruction);
}

/* Whether the opcode is a field among others of another type. A character of a text never is. */
static bool reads_record(const Function *function, const Jump *jump) {
    Value *fetch = jump->fetch.loads.items[0];
    if (!LLVMIsALoadInst(fetch) || function_of(function->module, fetch) != function) return false;
    Cell opcode = cell_accessed(function, fetch);
    FOR_EACH (Value, load, function->instructions) {
        if (!LLVMIsALoadInst(load) || LLVMTypeOf(load) == LLVMTypeOf(fetch)) continue;
        Cell field = cell_accessed(function, load);
        if (field.root == opcode.root && field.is_indirect == opcode.is_indirect &&
            field.offset != opcode.offset)
            return true;
    }
    return false;
}

/* Whether the pc is moved on by a constant, as it is through an array of instructions. */
static bool steps_through_code(const Function *function, const Jump *jump) {
    if (jump->fetch.motion.steps) return true;
    FOR_EACH (Value, variable, jump->fetch.motion.variables) {
        if (function_of(function->module, variable) != function) continue;
        List sources = sources_of(function, variable);
        if (jump->is_tail_call)
            for (unsigned i = 0; i < LLVMGetNumArgOperands(jump->instruction); i++)
                list_add(&sources, LLVMGetOperand(jump->instruction, i));
        Map seen = {0};
        FOR_EACH (Value, source, sources) {
            if (!map_visit(&seen, source)) continue;
            List further = choices_of(source);
            FOR_EACH (Value, each, further) list_add(&sources, each);
            Cell next = cell_at(function, source), now = cell_at(function, variable);
            if (next.root == now.root && next.offset > now.offset) return true;
        }
    }
    return false;
}

/* Whether most calls give this argument a new value. A parser is handed the same context by all. */
static bool varies_by_call(const Function *function, Value *argument) {
    size_t varying = 0;
    List calls = callers_calls(function);
    FOR_EACH (Value, call, calls) {
        Cell passed = cell_at(function_of(function->module, call),
                              LLVMGetOperand(call, position_of(argument)));
        varying += passed.is_indirect ||
                   (LLVMIsAInstruction(passed.root) && !LLVMIsAAllocaInst(passed.root));
    }
    return 2 * varying >= calls.count;
}

static bool is_given_node(const Function *function, const Jump *jump) {
    FOR_EACH (Value, variable, jump->fetch.motion.variables)
        if (LLVMIsAArgument(variable) && LLVMGetParamParent(variable) == function->llvm &&
            varies_by_call(function, variable))
            return true;
    return false;
}

/* A node comes as an argument, unless the walker has been inlined into its handlers. An interpreter
 * that calls itself for a guest's call is no walker. */
static bool walks_tree(const Function *function, const Jump *jump) {
    const Motion *motion = &jump->fetch.motion;
    if (motion->steps || LLVMIsAIndirectBrInst(jump->instruction)) return false;
    if (motion->in_loop && steps_through_code(function, jump)) return false;
    if (jump->is_tail_call || (is_switch(jump) && !reads_record(function, jump))) return false;
    bool is_handler = list_has(jump->handlers, function);
    return (is_handler || is_given_node(function, jump)) && callers_include_itself(function);
}

static bool returns_next_pc(const Function *function, const Jump *jump) {
    FOR_EACH (Value, variable, jump->fetch.motion.variables) {
        if (function_of(function->module, variable) != function) continue;
        List sources = sources_of(function, variable);
        FOR_EACH (Value, source, sources)
            if (strip_casts(source) == jump->instruction) return true;
    }
    return false;
}

/* Whether the pc is a global, or a field of something that the handler is given. */
static bool shares_pc(const Function *function, const Jump *jump) {
    FOR_EACH (Value, load, jump->fetch.motion.variables) {
        if (!LLVMIsALoadInst(load) || function_of(function->module, load) != function) continue;
        Cell pc = cell_accessed(function, load);
        if (!cell_is_stepped(function, pc)) continue;
        if (LLVMIsAGlobalVariable(pc.root)) return true;
        for (unsigned i = 0; i < LLVMGetNumArgOperands(jump->instruction); i++) {
            Cell given = cell_at(function, LLVMGetOperand(jump->instruction, i));
            if (given.root == pc.root && given.is_indirect == pc.is_indirect) return true;
        }
    }
    return false;
}

/* A loop over callbacks or virtual methods looks like threaded code, but gives them no way to jump.
 * A handler is passed the pc in a tail call, finds it in memory, or returns the next one. */
static bool lets_handlers_jump(const Function *function, const Jump *jump) {
    if (jump->is_tail_call) return steps_through_code(function, jump);
    return shares_pc(function, jump) || returns_next_pc(function, jump);
}

static bool repeats(const Function *function, const Dispatch *dispatch) {
    const Jump *jump = dispatch->jump;
    const Motion *motion = &jump->fetch.motion;
    bool in_loop = motion->in_loop &&
                   (flow_loop(&function->flow, jump->instruction) || jump->fetch.crosses_call);
    if (is_call(jump->instruction) && !jump->fetch.table)
        return (in_loop || jump->is_tail_call) && lets_handlers_jump(function, jump);
    if (!dispatch->ways) return is_call(jump->instruction) && (in_loop || jump->is_tail_call);

    if (dispatch->ways < FEWEST_WAYS_IN_TREE) return false;
    if (dispatch->flags & AUTO_RECURSES) return true;
    if (is_switch(jump) && dispatch->ways < FEWEST_WAYS_IN_LOOP) return false;
    if (in_loop || motion->steps || jump->is_tail_call || callers_include_itself(function))
        return true;
    return (dispatch->ways >= FEWEST_WAYS_IN_CALLEE || !is_switch(jump)) &&
           callers_include_loop(function);
}

static bool fetch_alike(const Function *function, const Jump *a, const Jump *b) {
    Value *first = a->fetch.loads.items[0], *second = b->fetch.loads.items[0];
    return function_of(function->module, first) == function &&
           function_of(function->module, second) == function &&
           cell_equals(cell_accessed(function, first), cell_accessed(function, second));
}

/* Copies of a switch lead to the same handlers. Copies of a call use the same table, or if they
 * have none, the same type. */
static bool are_copies(const Jump *a, const Jump *b) {
    if (a->ways != b->ways || is_call(a->instruction) != is_call(b->instruction)) return false;
    if (is_call(a->instruction)) {
        if (a->ways) return a->fetch.table == b->fetch.table;
        return a->is_tail_call && b->is_tail_call &&
               LLVMGetCalledFunctionType(a->instruction) ==
                   LLVMGetCalledFunctionType(b->instruction);
    }
    uint32_t shared = 0;
    for (uint32_t way = 0; way < a->ways; way++)
        shared += LLVMGetSuccessor(a->instruction, way) == LLVMGetSuccessor(b->instruction, way);
    return 2 * shared > a->ways;
}

static bool comes_after(const Function *function, const Jump *later, const Jump *earlier) {
    Value *first = earlier->instruction;
    if (LLVMIsAInvokeInst(first)) first = earlier->selector;
    return later != earlier && flow_dominates(&function->flow, first, later->instruction) &&
           !are_copies(earlier, later);
}

/* A walker often tells leaves apart first, and operators once it has their operands. The first
 * switch then stands for both. */
static uint32_t ways_with_later_switches(const Function *function, const Jump *jump, List jumps) {
    uint32_t ways = jump->ways;
    FOR_EACH (Jump, later, jumps)
        if (is_switch(jump) && is_switch(later) && fetch_alike(function, jump, later) &&
            comes_after(function, later, jump))
            ways += later->ways;
    return ways;
}

static Dispatch *describe(const Function *function, const Jump *jump, List jumps) {
    Dispatch *dispatch = NEW(Dispatch, jump, .ways = jump->ways);
    if (walks_tree(function, jump)) {
        dispatch->flags = AUTO_RECURSES;
        dispatch->ways = ways_with_later_switches(function, jump, jumps);
    } else if (jump_reads_characters(jump) && !reads_record(function, jump)) {
        dispatch->flags = AUTO_READS_TEXT;
    }
    return dispatch;
}

/* A handler's own switches, on the types of its operands say, are no steps. */
static bool is_in_handler(const Function *function, const Dispatch *inner, List candidates) {
    if (inner->flags & AUTO_FORCED) return false;
    FOR_EACH (Dispatch, outer, candidates)
        if (outer->ways >= inner->ways && !(outer->flags & ~inner->flags & AUTO_READS_TEXT) &&
            comes_after(function, inner->jump, outer->jump))
            return true;
    return false;
}

/* Of the jumps in a function that the user has named, the widest is the dispatch. */
static const Jump *forced_jump(const Function *function, List jumps) {
    const Jump *widest = NULL;
    FOR_EACH (Jump, jump, jumps)
        if ((!widest || jump->ways > widest->ways) && names_force(function, jump->instruction))
            widest = jump;
    return widest;
}

static const char *shared_name(const Function *function, Dispatch *dispatch) {
    const char *name = NULL;
    FOR_EACH (Function, owner, function->module->functions) {
        if (owner != function && !is_call(dispatch->jump->instruction)) continue;
        FOR_EACH (Dispatch, other, owner->dispatches) {
            if (!are_copies(other->jump, dispatch->jump)) continue;
            if (owner == function) other->has_copies = dispatch->has_copies = true;
            name = other->name;
        }
    }
    return name ? name : names_site(function, dispatch->jump->instruction, dispatch->jump->kind);
}

static void accept(Function *function, Dispatch *dispatch) {
    dispatch->name = shared_name(function, dispatch);
    list_add(&function->dispatches, dispatch);
    if (dispatch->flags & AUTO_READS_TEXT) return;
    function->holds_handlers = true;
    FOR_EACH (Function, handler, dispatch->jump->handlers) handler->holds_handlers = true;
}

void dispatch_find(Function *function) {
    if (function->has_step) return;
    List jumps = {0}, candidates = {0};
    FOR_EACH (Value, instruction, function->instructions) {
        Jump *jump = jump_at(function, instruction);
        if (jump && !names_exclude(function, instruction)) list_add(&jumps, jump);
    }
    const Jump *forced = forced_jump(function, jumps);
    FOR_EACH (Jump, jump, jumps) {
        Dispatch *dispatch = describe(function, jump, jumps);
        if (forced && (jump == forced || are_copies(jump, forced)))
            dispatch->flags = (dispatch->flags & ~AUTO_READS_TEXT) | AUTO_FORCED;
        if (dispatch->flags & AUTO_FORCED || repeats(function, dispatch))
            list_add(&candidates, dispatch);
    }
    FOR_EACH (Dispatch, dispatch, candidates)
        if (!is_in_handler(function, dispatch, candidates)) accept(function, dispatch);
}

void dispatch_report(const Function *function) {
    Module *module = function->module;
    FOR_EACH (Dispatch, dispatch, function->dispatches) {
        const Jump *jump = dispatch->jump;
        Value *site = emit_site(module, dispatch->name, dispatch->ways, dispatch->flags);
        Value *address = shadow_of(module, jump->selector, SHADOW_ADDRESS);
        Value *opcode = jump_opcode(module, jump, site);
        emit_before(module, jump->instruction);
        Value *pc = LLVMBuildIntToPtr(module->builder, address, module->pointer, "");
        bool may_have_stack = !(dispatch->flags & (AUTO_READS_TEXT | AUTO_RECURSES));
        Value *top = may_have_stack ? height_at(function, jump, dispatch->has_copies) : NULL;
        EMIT_CALL(module, "lpc_auto_step", site, pc, opcode, top ? top : constant_word(module, 0));
    }
}
