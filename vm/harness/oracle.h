/* What must hold of every verified program. An oracle that fails prints why, and aborts in its own
 * function, so that each is a finding of its own. */
#ifndef VM_HARNESS_ORACLE_H
#define VM_HARNESS_ORACLE_H

#include <stdlib.h>

#include "vm/machine.h"

#define ORACLE __attribute__((noinline)) void

#define ORACLE_FAIL(program, ...) (oracle_explain(program, __VA_ARGS__), abort())

/* Prints the complaint and the disassembly on standard error. */
__attribute__((format(printf, 2, 3))) void oracle_explain(const Program *program,
                                                          const char *format, ...);

/* Prints the disassembly on standard error, unless this input's is there already. */
void oracle_show(const Program *program);

/* Call before each input. */
void oracle_begin(void);

/* Of the checking interpreter's run, whose stack held at most `deepest` words. */
ORACLE oracle_no_stack_fault(const Program *program, const RunResult *result);
ORACLE oracle_within_proved_depth(const Program *program, uint32_t deepest, uint32_t proved);

/* `before` is a copy of the run's storage that no interpreter has seen. */
ORACLE oracle_failure_leaves_storage(const Run *run, const RunResult *result,
                                     const Storage *before);

ORACLE oracle_interpreters_agree(const Program *program, const RunResult *reference,
                                 const RunResult *other, const char *other_name);

/* The interpreters share their arithmetic and would agree on a wrong answer. This checks the
 * instruction at `pc`, about to run on `a` and `b`, against the laws of arithmetic. */
ORACLE oracle_arithmetic_holds(const Program *program, uint32_t pc, Word a, Word b);

ORACLE oracle_disassembly_reassembles(const Program *program);

#endif
