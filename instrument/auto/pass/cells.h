/* Variables that live in memory: fields such as vm->top, globals, and at -O0 every local. With
 * these, a rule can treat a load as it treats a phi: as one of the values assigned to it.
 *
 * Two addresses are the same cell if they are spelled alike. That is a guess, so nothing that the
 * program computes may depend on it. */
#pragma once

#include "module.h"

typedef struct {
    Value *root;
    int64_t offset;
    bool is_indirect; /* the root is a local that holds the pointer, and is assigned again */
} Cell;

/* Fills function->writes. */
void cells_index(Function *function);

Cell cell_at(const Function *function, Value *address);

/* The cell that a load reads or a store writes. */
Cell cell_accessed(const Function *function, Value *access);

bool cell_equals(Cell a, Cell b);

/* The function's stores to the cell. */
List cell_stores(const Function *function, Cell cell);

/* Whether the store adds a constant to what its cell held, and then how much. */
bool cell_is_stepped_by(const Function *function, Value *store, int64_t *step);
bool cell_is_stepped(const Function *function, Cell cell);

/* Loads the cell's value where the builder stands, which is before `instruction`. NULL if its
 * address is not known there, or might be invalid. */
Value *cell_load(const Function *function, Cell cell, LLVMTypeRef type, Value *instruction);

/* Without casts, and with a local that is assigned once replaced by its value. */
Value *plain_value(const Function *function, Value *value);

/* What the value may be a copy of: a phi's or a select's choices, or what the function stores in
 * the cell that it loads. */
List sources_of(const Function *function, Value *value);
