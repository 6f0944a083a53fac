/* lpcvm's commands. Each prints its own errors and returns the exit status. */
#ifndef VM_CLI_COMMANDS_H
#define VM_CLI_COMMANDS_H

#include "vm/cli/options.h"
#include "vm/program.h"

typedef enum {
    EXIT_OK,
    EXIT_GUEST_FAILED, /* bad assembly, or a rejected program, or a failed run */
    EXIT_WRONG_USE,    /* or a file that cannot be read or written */
} ExitStatus;

/* `program` is an empty one to work in, which the caller frees. */
typedef ExitStatus Command(Options *options, Program *program);

Command command_asm, command_disasm, command_expr, command_verify, command_run, command_fuzz;

#endif
