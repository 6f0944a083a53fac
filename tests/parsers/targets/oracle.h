/* What the harnesses check. A check that fails is a finding, named by its condition. */
#pragma once

#include <lpcfuzz.h>
#include <stdlib.h>
#include <string.h>

#include "vm/assemble.h"
#include "vm/bytecode.h"
#include "vm/disassemble.h"

#define CHECK(condition)                                                                           \
    do {                                                                                           \
        if (condition) break;                                                                      \
        LPC_FINDING("not true: " #condition);                                                      \
        abort();                                                                                   \
    } while (0)

static inline bool same_instruction(const Instruction *a, const Instruction *b) {
    if (a->opcode != b->opcode) return false;
    switch (opcode_info[a->opcode].operand) {
    case OPERAND_WORD: return word_equal(a->word, b->word);
    case OPERAND_TARGET: return a->target == b->target;
    case OPERAND_FUNCTION: return a->function == b->function;
    case OPERAND_NONE: break;
    }
    return true;
}

static inline bool same_function(const Function *a, const Function *b) {
    return a->start == b->start && a->end == b->end && a->in == b->in && a->out == b->out;
}

/* Names and lines aside, which bytecode does not keep. */
static inline bool same_program(const Program *a, const Program *b) {
    if (a->length != b->length || a->function_count != b->function_count) return false;
    for (uint32_t pc = 0; pc < a->length; pc++)
        if (!same_instruction(&a->code[pc], &b->code[pc])) return false;
    for (uint32_t i = 0; i < a->function_count; i++)
        if (!same_function(&a->functions[i], &b->functions[i])) return false;
    return true;
}

static inline bool survives_disassembly(const Program *program) {
    char *text;
    size_t size;
    Program again = {0};
    FILE *stream = open_memstream(&text, &size);
    CHECK(stream && disassemble(program, stream, NULL) && fclose(stream) == 0);
    bool same = assemble(text, size, &again, NULL) && same_program(program, &again);
    program_free(&again);
    free(text);
    return same;
}

/* The writer's form is the shortest, so it cannot be longer than one that was read. */
static inline bool survives_encoding(const Program *program, size_t most_bytes) {
    char *bytes;
    size_t size;
    Program again = {0};
    FILE *stream = open_memstream(&bytes, &size);
    CHECK(stream);
    bytecode_write(program, stream);
    CHECK(fclose(stream) == 0);
    bool same = size <= most_bytes && bytecode_read((uint8_t *)bytes, size, &again, NULL) &&
                same_program(program, &again);
    program_free(&again);
    free(bytes);
    return same;
}
