/* A program in memory: what the assembler, the infix compiler and the bytecode reader build.
 *
 * Start from a zeroed Program and end with program_free, whether or not building succeeded.
 * Building again in the same Program reuses its memory. */
#ifndef VM_PROGRAM_H
#define VM_PROGRAM_H

#include "vm/diagnostic.h"
#include "vm/opcode.h"
#include "vm/word.h"

typedef struct {
    Opcode opcode;
    uint32_t line; /* of the assembly, or 0 */
    union {
        Word word;
        uint32_t target;   /* a pc */
        uint32_t function; /* an index into Program.functions */
    };
} Instruction;

enum { MAIN_CODE = 0, FUNCTION_NAME_LENGTH = 63 };

typedef struct {
    uint32_t start, end; /* its pcs, `end` excluded */
    uint32_t in, out;
    char name[FUNCTION_NAME_LENGTH + 1]; /* empty if it came from bytecode */
} Function;

typedef struct {
    Instruction *code;
    Function *functions; /* MAIN_CODE first; in order, they cover the code */
    uint32_t length, code_capacity;
    uint32_t function_count, function_capacity;
} Program;

typedef struct {
    char text[FUNCTION_NAME_LENGTH + 1];
} FunctionName;

/* Empties the program and opens its main code. */
bool program_begin(Program *program, Diagnostic *why);

/* Opens a function, which is nameless until the caller names it. */
bool program_begin_function(Program *program, uint64_t in, uint64_t out, uint32_t line,
                            Diagnostic *why);

/* Adds to the function that is open. */
bool program_append(Program *program, Instruction instruction, Diagnostic *why);

/* Checks that jumps stay in their function, that calls name a function and that the main code has
 * no RET. Everything that reads a program relies on this. */
bool program_finish(const Program *program, Diagnostic *why);

void program_free(Program *program);

/* Its own name, or "f1" for a nameless function 1. */
FunctionName program_function_name(const Program *program, uint32_t index);

/* Names and lines aside, which bytecode does not keep. */
bool program_same_code(const Program *a, const Program *b);

#endif
