/* The functions through which a fuzzing engine calls a harness. */
#ifndef VM_HARNESS_HARNESS_H
#define VM_HARNESS_HARNESS_H

#include <lpcfuzz.h>
#include <stddef.h>
#include <stdint.h>

#include "vm/opcode.h"

enum { EXIT_BAD_SETUP = 2 };

/* Most mutants with a loop never leave it, and later turns show little that the first did not. */
enum { BYTECODE_HARNESS_GAS = 200 };

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static inline void describe_opcodes(void) {
    for (int opcode = 0; opcode < OPCODE_COUNT; opcode++)
        lpc_describe_opcode(opcode, opcode_info[opcode].name);
}

#endif
