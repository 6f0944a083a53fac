/* The stacks in a failure's text, with their symbols. */
#pragma once

#include <stdio.h>

#include "fuzzer/base/files.h"

enum { MOST_STACK_FRAMES = 256 };

/* The strings last as long as the process. */
typedef struct {
    const char *function, *file; /* empty if unknown */
    const char *module;
    uint64_t offset;
    unsigned line;
    bool inlined;
    bool is_own; /* in the target's instrumented code */
} Frame;

typedef struct {
    size_t count;
    Frame frames[MOST_STACK_FRAMES]; /* innermost first */
} Stack;

/* The text's first stack. llvm-symbolizer is asked about each address once. */
void stack_read(Stack *stack, const char *text);

/* Prints the text, with symbols in place of its addresses and without the engine's frames. */
void stack_print_symbolized(FILE *out, const char *text);
