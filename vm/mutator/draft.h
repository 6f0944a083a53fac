/* A program under edit. It has a fixed capacity, so editing never allocates, and its jumps follow
 * the instructions that they lead to. What returns false has found no room. */
#ifndef VM_MUTATOR_DRAFT_H
#define VM_MUTATOR_DRAFT_H

#include "vm/bounds.h"
#include "vm/program.h"

enum {
    DRAFT_INSTRUCTIONS = 4 * STACK_WORDS, /* enough to fill the stack and empty it again */
    DRAFT_FUNCTIONS = 64,
};

typedef struct {
    Program program; /* points at the arrays below */
    Function functions[DRAFT_FUNCTIONS];
    Instruction code[DRAFT_INSTRUCTIONS];
} Draft;

/* Instructions of one function, `to` excluded. */
typedef struct {
    uint32_t function, from, to;
} Span;

typedef struct {
    uint32_t pops, pushes;
} StackEffect;

void draft_clear(Draft *draft);
bool draft_assign(Draft *draft, const Program *program);

/* Targets in `code` count from its start. Jumps into the span land on that start. */
bool draft_replace(Draft *draft, Span span, const Instruction *code, uint32_t length);
void draft_delete(Draft *draft, Span span);

/* Adds an empty function after the others. */
bool draft_add_function(Draft *draft, uint32_t in, uint32_t out);

/* Calls to it become STOP. */
void draft_remove_function(Draft *draft, uint32_t index);

/* For a call, the effect that its function declares. */
StackEffect draft_effect(const Draft *draft, const Instruction *in);

#endif
