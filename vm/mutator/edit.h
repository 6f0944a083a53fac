/* The changes that make a mutant. Each starts from a valid draft and its survey, and returns false
 * if it does not apply. It may spoil the draft either way, so the caller works on a copy. */
#ifndef VM_MUTATOR_EDIT_H
#define VM_MUTATOR_EDIT_H

#include "vm/mutator/snippet.h"

typedef struct {
    Dice *dice;
    Draft *draft;
    const Survey *survey;
    Snippet *snippet; /* scratch space */
    const Draft *donor;
    const Survey *donor_survey;
} Editor;

typedef bool Edit(const Editor *e);

/* These mean to keep the draft valid, and usually do. */
bool edit_any(const Editor *e);
bool edit_splice(const Editor *e); /* brings in a stretch of the donor, and what it calls */
bool edit_prune(const Editor *e);  /* removes what cannot be reached */

/* Breaks one rule of the verifier or the loader, by as little as it can. */
bool edit_flaw(const Editor *e);

/* For the edits themselves. */
const Site *edit_site(Dice *dice, const Survey *survey);
Snippet *edit_snippet(const Editor *e, Site site);

/* A random reachable instruction with such an operand, or NULL. */
const Site *edit_find(const Editor *e, OperandKind operand);

/* A site of the same function a little further on, or `from` itself. */
const Site *edit_site_after(Dice *dice, const Survey *survey, const Site *from);

/* Adds a function that calls `callee`, unless that is MAIN_CODE. It becomes the last one. */
bool edit_add_function(const Editor *e, uint32_t callee);

#endif
