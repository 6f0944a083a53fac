#include "vm/disassemble.h"

#include <stdlib.h>

void disassemble_instruction(const Program *program, uint32_t pc, FILE *out) {
    const Instruction *in = &program->code[pc];
    const OpcodeInfo *info = &opcode_info[in->opcode];
    fputs(info->name, out);
    switch (info->operand) {
    case OPERAND_NONE: break;
    case OPERAND_WORD: fprintf(out, " %s", word_format(in->word).digits); break;
    case OPERAND_TARGET: fprintf(out, " L%u", in->target); break;
    case OPERAND_FUNCTION:
        fprintf(out, " %s", program_function_name(program, in->function).text);
        break;
    }
}

/* The main code's end and the first function's start are one pc, yet labels are local. So each
 * function marks its own targets, and unmarks them as it prints them. */
static void print_body(const Program *program, const Function *function, bool *is_target,
                       FILE *out) {
    for (uint32_t pc = function->start; pc < function->end; pc++) {
        const Instruction *in = &program->code[pc];
        if (opcode_info[in->opcode].operand == OPERAND_TARGET) is_target[in->target] = true;
    }
    for (uint32_t pc = function->start; pc <= function->end; pc++) {
        if (is_target[pc]) fprintf(out, "L%u:\n", pc);
        is_target[pc] = false;
        if (pc == function->end) break;
        disassemble_instruction(program, pc, out);
        fputc('\n', out);
    }
}

bool disassemble(const Program *program, FILE *out, Diagnostic *why) {
    bool *is_target = calloc(program->length + 1, sizeof *is_target);
    if (!is_target) return OUT_OF_MEMORY(why);
    for (uint32_t index = 0; index < program->function_count; index++) {
        const Function *function = &program->functions[index];
        if (index != MAIN_CODE)
            fprintf(out, "\n.func %s %u %u\n", program_function_name(program, index).text,
                    function->in, function->out);
        print_body(program, function, is_target, out);
    }
    free(is_target);
    return true;
}
