/* Random code, written for one site of a draft. A snippet tracks the stack's height as it grows,
 * and its jump targets count from its own start. */
#ifndef VM_MUTATOR_SNIPPET_H
#define VM_MUTATOR_SNIPPET_H

#include "vm/mutator/dice.h"
#include "vm/mutator/survey.h"

typedef struct {
    Dice *dice;
    Draft *draft;
    Site site;
    uint32_t height;
    uint32_t floor;   /* words beneath it may be read, but not changed: a loop's counter */
    uint32_t nesting; /* of the constructs being written */
    uint32_t length;
    Instruction code[DRAFT_INSTRUCTIONS + 1]; /* one too many for a draft, so overflow is refused */
} Snippet;

void snippet_begin(Snippet *s, Dice *dice, Draft *draft, Site site);

/* Puts it in place of so many instructions at its site. Fails for lack of room. */
bool snippet_commit(const Snippet *s, uint32_t replaced);

void snippet_emit(Snippet *s, Instruction in);
void snippet_push(Snippet *s, Word word);

/* With a random operand, if it takes a word. */
void snippet_op(Snippet *s, Opcode opcode);

/* Emits a forward jump, for snippet_land to aim at the next instruction. */
uint32_t snippet_jump(Snippet *s, Opcode opcode);
void snippet_land(Snippet *s, uint32_t jump);

/* Leaves one more word. */
void snippet_expression(Snippet *s);

/* Computes the instruction's operands, or takes them from the stack, and emits it. */
void snippet_apply(Snippet *s, Opcode opcode);
void snippet_call(Snippet *s, uint32_t function);

/* Adds or uses up words until the stack has this height. */
void snippet_settle(Snippet *s, uint32_t height);

/* An instruction after which control goes on to the next. */
Opcode snippet_plain_opcode(Dice *dice);

#endif
