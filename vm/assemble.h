/* Assembly text to a program. docs/vm.md gives the syntax. */
#ifndef VM_ASSEMBLE_H
#define VM_ASSEMBLE_H

#include "vm/program.h"

/* `text` needs no terminator, and may be freed afterwards. */
bool assemble(const char *text, size_t size, Program *program, Diagnostic *why);

#endif
