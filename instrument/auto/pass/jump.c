#include "jump.h"

#include <ctype.h>

#include "emit.h"
#include "shadow.h"

enum {
    MOST_CHARACTER_CLASSES = 40,
    MOST_RANGES = 5,     /* even a small instruction set has more handlers */
    CASES_PER_RANGE = 3, /* on average; most opcodes have a handler to themselves */
    NEAR_BITS = 31,      /* code within 1 GiB on either side is taken to be loaded together */
};

static void add_handlers(const Module *module, Value *constant, Jump *jump, Map *seen) {
    constant = strip_casts(constant);
    if (LLVMIsAFunction(constant) && map_visit(seen, constant)) {
        Function *handler = function_of(module, constant);
        if (handler) list_add(&jump->handlers, handler);
        jump->ways++;
    } else if (LLVMIsAConstantArray(constant) || LLVMIsAConstantStruct(constant)) {
        for (int i = 0; i < LLVMGetNumOperands(constant); i++)
            add_handlers(module, LLVMGetOperand(constant, i), jump, seen);
    }
}

/* A table that is filled at run time, or defined elsewhere, has at most as many ways as rows. */
static void read_table(const Module *module, Jump *jump) {
    Value *table = jump->fetch.table;
    if (!table || !LLVMIsAGlobalVariable(table)) return;
    if (LLVMGetInitializer(table)) add_handlers(module, LLVMGetInitializer(table), jump, &(Map){0});
    LLVMTypeRef type = LLVMGlobalGetValueType(table);
    if (!jump->ways && LLVMGetTypeKind(type) == LLVMArrayTypeKind)
        jump->ways = LLVMGetArrayLength(type);
}

static Value *selector_of(Value *instruction) {
    if (LLVMIsASwitchInst(instruction) || LLVMIsAIndirectBrInst(instruction))
        return LLVMGetOperand(instruction, 0);
    return is_call(instruction) ? LLVMIsAInstruction(LLVMGetCalledValue(instruction)) : NULL;
}

Jump *jump_at(const Function *function, Value *instruction) {
    Value *selector = selector_of(instruction);
    Fetch fetch;
    if (!selector || !fetch_find(function->module, selector, &fetch)) return NULL;

    Jump *jump = NEW(Jump, instruction, selector, .fetch = fetch);
    if (is_call(instruction)) {
        jump->is_tail_call =
            is_followed_by_return(instruction) &&
            LLVMGetCalledFunctionType(instruction) == LLVMGlobalGetValueType(function->llvm);
        jump->kind = "call";
        read_table(function->module, jump);
    } else {
        bool has_default = LLVMIsASwitchInst(instruction);
        jump->kind = has_default ? "switch" : "goto";
        jump->ways = LLVMGetNumSuccessors(instruction) - has_default;
    }
    return jump;
}

/* Many cases that lead to a few handlers sort a byte by its range, as a transcoder does. */
static bool sorts_into_ranges(const Jump *jump) {
    Map seen = {0};
    uint32_t ranges = 0;
    for (uint32_t way = 1; way <= jump->ways; way++)
        ranges += map_visit(&seen, LLVMGetSuccessor(jump->instruction, way));
    return ranges <= MOST_RANGES && jump->ways >= CASES_PER_RANGE * ranges;
}

/* Opcodes are numbered from 0 or 1, so even a large set has many control codes among it. */
bool jump_reads_characters(const Jump *jump) {
    if (!LLVMIsASwitchInst(jump->instruction)) return false;
    if (jump->fetch.table)
        return integer_bits(jump->fetch.loads.items[0]) == 8 &&
               jump->ways <= MOST_CHARACTER_CLASSES;

    /* A field of a wider word is an opcode, whatever its values. */
    LLVMOpcode operation = opcode_of(strip_casts(jump->selector));
    if ((operation == LLVMAnd || operation == LLVMLShr) &&
        integer_bits(jump->fetch.loads.items[0]) > 8)
        return false;
    if (sorts_into_ranges(jump)) return true;

    uint32_t characters = 0, controls = 0;
    for (uint32_t way = 1; way <= jump->ways; way++) {
        uint64_t code = LLVMConstIntGetZExtValue(LLVMGetOperand(jump->instruction, 2 * way));
        if (code == 0 || (code < 0x7f && (isprint((int)code) || isspace((int)code))))
            characters++;
        else
            controls += code < ' ';
    }
    return 4 * characters >= 3 * jump->ways && 8 * controls < jump->ways;
}

/* A handler's distance from the site does not change with where the program is loaded. One in
 * a library far away gets 0. There is no comparison here, since coverage would trace it. */
static Value *distance_to(const Module *module, Value *site, Value *handler) {
    LLVMBuilderRef builder = module->builder;
    Value *origin = LLVMBuildSub(builder, emit_word(module, site),
                                 constant_word(module, UINT64_C(1) << (NEAR_BITS - 1)), "");
    Value *distance = LLVMBuildSub(builder, emit_word(module, handler), origin, "");
    Value *excess = LLVMBuildLShr(builder, distance, constant_word(module, NEAR_BITS), "");
    Value *borrow = LLVMBuildSub(builder, excess, constant_word(module, 1), "");
    Value *if_near = LLVMBuildAShr(builder, borrow, constant_word(module, 63), "");
    return LLVMBuildAnd(builder, distance, if_near, "");
}

Value *jump_opcode(Module *module, const Jump *jump, Value *site) {
    if (is_pointer(jump->selector) && jump->fetch.table)
        return shadow_of(module, jump->selector, SHADOW_INDEX);
    emit_before(module, jump->instruction);
    if (is_pointer(jump->selector)) return distance_to(module, site, jump->selector);
    return emit_word(module, jump->selector);
}
