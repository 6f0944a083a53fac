/* The binary form of a program. It keeps no names and no lines.
 *
 *     file      = 89 'L' 'V' 'M' version instruction* function* FF
 *     function  = FE in:number out:number instruction*
 *     instruction = opcode [word | target:number | function:number]
 *     word      = a size from 0 to 32, then that many bytes, big-endian
 *     number    = LEB128, of at most 3 bytes
 *
 * Markers stand in for counts, so a mutation can insert an instruction without mending a header. */
#ifndef VM_BYTECODE_H
#define VM_BYTECODE_H

#include <stdio.h>

#include "vm/program.h"

/* Tells bytecode from assembly: no UTF-8 text starts as the magic number does. */
bool bytecode_recognize(const uint8_t *bytes, size_t size);

/* Errors name the byte's offset, or the pc. */
bool bytecode_read(const uint8_t *bytes, size_t size, Program *program, Diagnostic *why);

/* Write errors stay in the stream. */
void bytecode_write(const Program *program, FILE *out);

#endif
