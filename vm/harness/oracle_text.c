/* The oracle for the disassembler and the assembler. */
#include <err.h>

#include "vm/assemble.h"
#include "vm/disassemble.h"
#include "vm/harness/harness.h"
#include "vm/harness/oracle.h"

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

static bool same_code(const Program *a, const Program *b) {
    if (a->length != b->length || a->function_count != b->function_count) return false;
    for (uint32_t pc = 0; pc < a->length; pc++)
        if (!same_instruction(&a->code[pc], &b->code[pc])) return false;
    for (uint32_t i = 0; i < a->function_count; i++)
        if (!same_function(&a->functions[i], &b->functions[i])) return false;
    return true;
}

static bool reassemble(const Program *program, Program *copy, Diagnostic *why) {
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    if (!out || !disassemble(program, out, NULL) || fclose(out) != 0)
        err(EXIT_BAD_SETUP, "cannot disassemble");
    bool assembled = assemble(text, size, copy, why);
    free(text);
    return assembled;
}

ORACLE oracle_disassembly_reassembles(const Program *program) {
    Program copy = {0};
    Diagnostic why = {.text = "the code differs"};
    bool holds = reassemble(program, &copy, &why) && same_code(program, &copy);
    program_free(&copy);
    if (!holds) ORACLE_FAIL(program, "the disassembly does not reassemble: %s", why.text);
}
