/* Compiles arithmetic such as "1 + 2 * (3 - 4)" to a program that leaves its value. It folds no
 * constants and adds no STOP. Errors name the column. */
#ifndef VM_INFIX_H
#define VM_INFIX_H

#include "vm/program.h"

bool infix_compile(const char *text, Program *program, Diagnostic *why);

#endif
