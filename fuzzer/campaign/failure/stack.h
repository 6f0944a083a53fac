/* The stacks in a failure's text, with their symbols. */
#pragma once

#include <stdio.h>

#include "fuzzer/campaign/failure/symbolizer.h"

enum { MOST_STACK_FRAMES = 256 };

typedef struct {
    size_t count;
    Frame frames[MOST_STACK_FRAMES + 1]; /* innermost first, and then an empty one */
} Stack;

/* A hash of the function's name, or the frame's offset if it has none. */
uint64_t frame_name(const Frame *frame);

/* The text's first stack. llvm-symbolizer is asked about each address once. */
void stack_read(Stack *stack, const char *text);

/* What follows the text's first stack. */
const char *stack_skip(const char *text);

/* Prints the text, with symbols in place of its addresses and without the engine's frames. */
void stack_print_symbolized(FILE *out, const char *text);

/* The same, with frames as a sanitizer prints them: "#3 0x55d1 in function file:line". */
void stack_print_as_sanitizer(FILE *out, const char *text);
