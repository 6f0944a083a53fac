/* Every limit of the VM. Passing one is an error that states it. */
#ifndef VM_BOUNDS_H
#define VM_BOUNDS_H

enum {
    /* The machine. */
    STACK_WORDS = 1024,
    MEMORY_WORDS = 4096,
    MAX_CALL_DEPTH = 1024,
    DEFAULT_GAS = 10000,

    /* A program. These keep the largest one within some tens of megabytes of memory. */
    MAX_INSTRUCTIONS = 1 << 20,
    MAX_FUNCTIONS = 1 << 16, /* besides the main code */

    /* Holds the largest program's disassembly, and stops an endless file. */
    MAX_FILE_BYTES = 128 << 20,
};

#endif
