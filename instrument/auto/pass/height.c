#include "height.h"

#include <stdlib.h>

#include "emit.h"

enum {
    LONGEST_MOVE = 256,      /* in bytes or slots */
    FEWEST_MOVES = 3,        /* a depth of calls has one move each way */
    MOST_WAYS_PER_MOVE = 12, /* in a stack machine, many of the handlers push or pop */
};

/* A variable that may be the top: a value that is at hand at the jump, or else a cell. */
typedef struct {
    Value *value;
    Cell cell;
    LLVMTypeRef type;
    unsigned ups, downs;
    int64_t slot; /* the greatest common divisor of its moves */
} Candidate;

static void count_move(Candidate *candidate, int64_t move) {
    if (!move || move < -LONGEST_MOVE || move > LONGEST_MOVE) return;
    ++*(move > 0 ? &candidate->ups : &candidate->downs);
    for (int64_t other = labs(move); other;) {
        int64_t rest = candidate->slot % other;
        candidate->slot = other;
        other = rest;
    }
}

static Candidate *candidate_for(List *candidates, Value *value, Cell cell, LLVMTypeRef type) {
    FOR_EACH (Candidate, candidate, *candidates)
        if (candidate->value == value && cell_equals(candidate->cell, cell)) return candidate;
    Candidate *candidate = NEW(Candidate, value, cell, .type = type);
    list_add(candidates, candidate);
    return candidate;
}

/* Counts how far `value` is from `start` along each path of phis between them. */
static void count_paths(const Module *module, Candidate *candidate, Value *start, Value *value) {
    typedef struct {
        Value *value;
        int64_t move;
    } Path;
    Map seen = {0};
    List paths = {0}, last = value == start ? choices_of(start) : (List){(void **)&value, 1, 1};
    FOR_EACH (Value, each, last) list_add(&paths, NEW(Path, each, 0));
    FOR_EACH (Path, path, paths) {
        Value *origin = strip_steps(module->layout, path->value, &path->move);
        if (origin == start) {
            count_move(candidate, path->move);
        } else if (map_visit(&seen, origin)) {
            List choices = choices_of(origin);
            FOR_EACH (Value, choice, choices) list_add(&paths, NEW(Path, choice, path->move));
        }
    }
}

static void add_phis(const Function *function, const Jump *jump, List *candidates) {
    Block *last = flow_block(&function->flow, jump->instruction);
    for (Block *block = last; block && block->loop && block->loop == last->loop;
         block = block->dominator)
        FOR_EACH_IN_BLOCK (phi, block->llvm) {
            if (!LLVMIsAPHINode(phi) || !block->starts_round) break;
            if (list_has(jump->fetch.motion.variables, phi)) continue;
            Candidate *candidate = candidate_for(candidates, phi, (Cell){0}, LLVMTypeOf(phi));
            count_paths(function->module, candidate, phi, phi);
        }
}

/* Handlers that end in tail calls hand the top on as an argument. */
static void add_arguments(const Function *handler, Value *call, List *candidates) {
    FOR_EACH (Value, next, handler->instructions) {
        if (!is_call(next) || callee_of(next) || !is_followed_by_return(next) ||
            LLVMGetCalledFunctionType(next) != LLVMGetCalledFunctionType(call))
            continue;
        for (unsigned i = 0; i < LLVMCountParams(handler->llvm); i++) {
            Value *passed = LLVMGetOperand(call, i);
            Candidate *candidate = candidate_for(candidates, passed, (Cell){0}, LLVMTypeOf(passed));
            Value *onward = LLVMGetOperand(next, i);
            count_paths(handler->module, candidate, LLVMGetParam(handler->llvm, i), onward);
            /* At -O0 it is moved in a local. */
            if (!LLVMIsALoadInst(onward)) continue;
            int64_t move;
            List stores = cell_stores(handler, cell_accessed(handler, onward));
            FOR_EACH (Value, store, stores)
                if (cell_is_stepped_by(handler, store, &move)) count_move(candidate, move);
        }
    }
}

/* A handler's cell, as the function that calls it would spell it. Its root is NULL if it cannot. */
static Cell seen_from_caller(const Function *caller, Value *call, Cell cell) {
    if (LLVMIsAGlobalVariable(cell.root)) return cell;
    if (!LLVMIsAArgument(cell.root)) return (Cell){0};
    Cell passed = cell_at(caller, LLVMGetOperand(call, position_of(cell.root)));
    passed.offset += cell.offset;
    return passed;
}

static bool holds_pc(const Function *function, const Jump *jump, Cell cell) {
    FOR_EACH (Value, variable, jump->fetch.motion.variables)
        if (LLVMIsALoadInst(variable) && function_of(function->module, variable) == function &&
            cell_equals(cell_accessed(function, variable), cell))
            return true;
    return false;
}

static void add_cells(const Function *function, const Jump *jump, const Function *owner,
                      List *candidates) {
    FOR_EACH (Value, store, owner->instructions) {
        int64_t move;
        if (!LLVMIsAStoreInst(store) || !cell_is_stepped_by(owner, store, &move)) continue;
        Cell cell = cell_accessed(owner, store);
        if (owner != function) cell = seen_from_caller(function, jump->instruction, cell);
        if (!cell.root || holds_pc(function, jump, cell)) continue;
        count_move(candidate_for(candidates, NULL, cell, LLVMTypeOf(LLVMGetOperand(store, 0))),
                   move);
    }
}

static unsigned score(const Candidate *candidate) {
    LLVMTypeKind kind = LLVMGetTypeKind(candidate->type);
    bool is_address = kind == LLVMPointerTypeKind && !LLVMGetPointerAddressSpace(candidate->type);
    if (!is_address && kind != LLVMIntegerTypeKind) return 0;
    if (candidate->ups + candidate->downs < FEWEST_MOVES) return 0;
    return candidate->ups < candidate->downs ? candidate->ups : candidate->downs;
}

/* Handlers read the slots that are in use. If those are all above the top, it grows down. */
static bool grows_down(const Function *function, const Candidate *top) {
    bool reads_above = false;
    if (!top->value || !LLVMIsAPHINode(top->value)) return false;
    FOR_EACH (Value, load, function->instructions) {
        if (!LLVMIsALoadInst(load)) continue;
        Cell cell = cell_accessed(function, load);
        if (cell.root != top->value) continue;
        if (cell.offset < 0) return false;
        reads_above |= cell.offset >= top->slot;
    }
    return reads_above;
}

Value *height_at(const Function *function, const Jump *jump, bool has_copies) {
    List candidates = {0};
    if (!has_copies) add_phis(function, jump, &candidates);
    add_cells(function, jump, function, &candidates);
    FOR_EACH (Function, handler, jump->handlers) {
        if (LLVMGlobalGetValueType(handler->llvm) != LLVMGetCalledFunctionType(jump->instruction))
            continue;
        if (handler != function) add_cells(function, jump, handler, &candidates);
        add_arguments(handler, jump->instruction, &candidates);
    }

    const Candidate *top = NULL;
    FOR_EACH (Candidate, candidate, candidates)
        if (score(candidate) > (top ? score(top) : 0)) top = candidate;
    if (!top || (top->ups + top->downs) * MOST_WAYS_PER_MOVE < jump->ways) return NULL;
    Value *value = top->value;
    if (!value) value = cell_load(function, top->cell, top->type, jump->instruction);
    if (!value) return NULL;

    /* An index of an empty stack may be -1. */
    const Module *module = function->module;
    Value *word = is_pointer(value)
                      ? emit_word(module, value)
                      : LLVMBuildIntCast2(module->builder, value, module->word, true, "");
    if (grows_down(function, top)) word = LLVMBuildNeg(module->builder, word, "");
    if (top->slot == 1) return word;
    return LLVMBuildSDiv(module->builder, word, constant_word(module, top->slot), "");
}
