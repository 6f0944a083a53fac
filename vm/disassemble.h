/* A program to assembly text that assembles to the same code. Write errors stay in the stream. */
#ifndef VM_DISASSEMBLE_H
#define VM_DISASSEMBLE_H

#include <stdio.h>

#include "vm/program.h"

/* Fails only for lack of memory. */
bool disassemble(const Program *program, FILE *out, Diagnostic *why);

/* One instruction, with no newline. The label of pc 7 is L7. */
void disassemble_instruction(const Program *program, uint32_t pc, FILE *out);

#endif
