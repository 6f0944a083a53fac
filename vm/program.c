#include "vm/program.h"

#include <stdio.h>

#include "vm/array.h"
#include "vm/bounds.h"
#include "vm/poison.h"

bool program_begin(Program *program, Diagnostic *why) {
    POISON(program->code, program->length);
    program->length = 0;
    program->function_count = 0;
    return program_begin_function(program, 0, 0, 0, why);
}

bool program_begin_function(Program *program, uint64_t in, uint64_t out, uint32_t line,
                            Diagnostic *why) {
    uint32_t pc = program->length;
    if (program->function_count > MAX_FUNCTIONS)
        return DIAGNOSE(why, line, "pc %u: a program holds at most %d functions", pc,
                        MAX_FUNCTIONS);
    if (in > STACK_WORDS || out > STACK_WORDS)
        return DIAGNOSE(why, line, "pc %u: a function takes and leaves at most %d words", pc,
                        STACK_WORDS);

    Function *functions = array_grow(program->functions, program->function_count,
                                     &program->function_capacity, sizeof *functions);
    if (!functions) return OUT_OF_MEMORY(why);
    program->functions = functions;
    functions[program->function_count++] =
        (Function){.start = pc, .end = pc, .in = (uint32_t)in, .out = (uint32_t)out};
    return true;
}

static bool grow_code(Program *program) {
    Instruction *code =
        array_grow(program->code, program->length, &program->code_capacity, sizeof *code);
    if (!code) return false;
    program->code = code;
    POISON(&code[program->length], program->code_capacity - program->length);
    return true;
}

bool program_append(Program *program, Instruction instruction, Diagnostic *why) {
    if (program->length == MAX_INSTRUCTIONS)
        return DIAGNOSE(why, instruction.line, "pc %u: a program holds at most %d instructions",
                        program->length, MAX_INSTRUCTIONS);

    if (program->length == program->code_capacity && !grow_code(program)) return OUT_OF_MEMORY(why);
    UNPOISON(&program->code[program->length], 1);
    program->code[program->length++] = instruction;
    program->functions[program->function_count - 1].end = program->length;
    return true;
}

static bool check_jump(const Program *program, uint32_t owner, uint32_t pc, Diagnostic *why) {
    const Instruction *jump = &program->code[pc];
    const Function *function = &program->functions[owner];
    uint32_t last = owner == MAIN_CODE ? function->end : function->end - 1;
    if (function->start <= jump->target && jump->target <= last) return true;
    return DIAGNOSE(why, jump->line, "pc %u: %s to %u is outside %s, whose targets are %u to %u",
                    pc, opcode_info[jump->opcode].name, jump->target,
                    owner == MAIN_CODE ? "the main code" : "its function", function->start, last);
}

static bool check_instruction(const Program *program, uint32_t owner, uint32_t pc,
                              Diagnostic *why) {
    const Instruction *in = &program->code[pc];
    const OpcodeInfo *info = &opcode_info[in->opcode];
    if (info->operand == OPERAND_TARGET) return check_jump(program, owner, pc, why);
    if (info->operand == OPERAND_FUNCTION &&
        (in->function == MAIN_CODE || in->function >= program->function_count))
        return DIAGNOSE(why, in->line, "pc %u: there is no function %u to call", pc, in->function);
    if (info->flow == FLOW_RETURN && owner == MAIN_CODE)
        return DIAGNOSE(why, in->line, "pc %u: RET in the main code; end it with STOP", pc);
    return true;
}

bool program_finish(const Program *program, Diagnostic *why) {
    for (uint32_t owner = 0; owner < program->function_count; owner++) {
        const Function *function = &program->functions[owner];
        for (uint32_t pc = function->start; pc < function->end; pc++)
            if (!check_instruction(program, owner, pc, why)) return false;
    }
    return true;
}

void program_free(Program *program) {
    free(program->code);
    free(program->functions);
    *program = (Program){0};
}

FunctionName program_function_name(const Program *program, uint32_t index) {
    FunctionName name;
    const char *own = program->functions[index].name;
    if (*own)
        snprintf(name.text, sizeof name.text, "%s", own);
    else
        snprintf(name.text, sizeof name.text, "f%u", index);
    return name;
}

static bool same_instruction(const Instruction *a, const Instruction *b) {
    if (a->opcode != b->opcode) return false;
    switch (opcode_info[a->opcode].operand) {
    case OPERAND_WORD: return word_equal(a->word, b->word);
    case OPERAND_TARGET: return a->target == b->target;
    case OPERAND_FUNCTION: return a->function == b->function;
    case OPERAND_NONE: break;
    }
    return true;
}

static bool same_function(const Function *a, const Function *b) {
    return a->start == b->start && a->end == b->end && a->in == b->in && a->out == b->out;
}

bool program_same_code(const Program *a, const Program *b) {
    if (a->length != b->length || a->function_count != b->function_count) return false;
    for (uint32_t pc = 0; pc < a->length; pc++)
        if (!same_instruction(&a->code[pc], &b->code[pc])) return false;
    for (uint32_t i = 0; i < a->function_count; i++)
        if (!same_function(&a->functions[i], &b->functions[i])) return false;
    return true;
}
