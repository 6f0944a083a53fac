#include "vm/mutator/draft.h"

#include <string.h>

#include "vm/mutator/untraced.h"

UNTRACED_BEGIN

void draft_clear(Draft *draft) {
    draft->program =
        (Program){.code = draft->code, .functions = draft->functions, .function_count = 1};
    draft->functions[MAIN_CODE] = (Function){0};
}

bool draft_assign(Draft *draft, const Program *program) {
    if (program->length > DRAFT_INSTRUCTIONS || program->function_count > DRAFT_FUNCTIONS)
        return false;
    draft_clear(draft);
    draft->program.length = program->length;
    draft->program.function_count = program->function_count;
    memcpy(draft->functions, program->functions, program->function_count * sizeof(Function));
    if (program->length) memcpy(draft->code, program->code, program->length * sizeof(Instruction));
    return true;
}

static bool is_jump(const Instruction *in) {
    return opcode_info[in->opcode].operand == OPERAND_TARGET;
}

/* `growth` wraps around when the code shrinks, and so do the sums. */
static void repair_jumps(Draft *draft, Span span, uint32_t growth) {
    const Function *function = &draft->functions[span.function];
    for (uint32_t pc = function->start; pc < draft->program.length; pc++) {
        Instruction *in = &draft->code[pc];
        if (!is_jump(in) || (pc < function->end && in->target <= span.from)) continue;
        in->target = in->target < span.to ? span.from : in->target + growth;
    }
}

static void move_functions(Draft *draft, uint32_t grown, uint32_t growth) {
    draft->functions[grown].end += growth;
    for (uint32_t index = grown + 1; index < draft->program.function_count; index++) {
        draft->functions[index].start += growth;
        draft->functions[index].end += growth;
    }
    draft->program.length += growth;
}

bool draft_replace(Draft *draft, Span span, const Instruction *code, uint32_t length) {
    uint32_t tail = draft->program.length - span.to;
    if (span.from + length + tail > DRAFT_INSTRUCTIONS) return false;
    uint32_t growth = length - (span.to - span.from);
    repair_jumps(draft, span, growth);
    move_functions(draft, span.function, growth);

    Instruction *gap = &draft->code[span.from];
    memmove(gap + length, &draft->code[span.to], tail * sizeof *gap);
    for (uint32_t i = 0; i < length; i++) {
        gap[i] = code[i];
        if (is_jump(&gap[i])) gap[i].target += span.from;
    }
    return true;
}

void draft_delete(Draft *draft, Span span) {
    draft_replace(draft, span, NULL, 0);
}

bool draft_add_function(Draft *draft, uint32_t in, uint32_t out) {
    Program *program = &draft->program;
    if (program->function_count == DRAFT_FUNCTIONS) return false;
    draft->functions[program->function_count++] =
        (Function){.start = program->length, .end = program->length, .in = in, .out = out};
    return true;
}

void draft_remove_function(Draft *draft, uint32_t index) {
    Function *function = &draft->functions[index];
    draft_delete(draft, (Span){index, function->start, function->end});
    memmove(function, function + 1, (--draft->program.function_count - index) * sizeof *function);
    for (uint32_t pc = 0; pc < draft->program.length; pc++) {
        Instruction *in = &draft->code[pc];
        if (in->opcode != OP_CALL) continue;
        if (in->function == index) in->opcode = OP_STOP;
        if (in->function > index) in->function--;
    }
}

StackEffect draft_effect(const Draft *draft, const Instruction *in) {
    const OpcodeInfo *info = &opcode_info[in->opcode];
    if (info->flow != FLOW_CALL) return (StackEffect){info->pops, info->pushes};
    const Function *callee = &draft->functions[in->function];
    return (StackEffect){callee->in, callee->out};
}

UNTRACED_END
