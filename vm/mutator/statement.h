/* Stack-neutral code: computations, branches, loops, calls and deep stacks. */
#ifndef VM_MUTATOR_STATEMENT_H
#define VM_MUTATOR_STATEMENT_H

#include "vm/mutator/snippet.h"

/* Leaves the stack as high as it found it. */
void statement_write(Snippet *s);

/* Leaves one more word, which is 0 about as often as not. */
void statement_condition(Snippet *s);

/* Raises the stack to this height with one-byte instructions. */
void statement_pile(Snippet *s, uint32_t height);

#endif
