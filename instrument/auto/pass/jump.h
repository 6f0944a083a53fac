/* The instructions that choose among handlers: a switch, a computed goto, and a call through a
 * pointer. */
#pragma once

#include "fetch.h"

typedef struct {
    Value *instruction, *selector;
    const char *kind; /* for the site's name */
    Fetch fetch;
    uint32_t ways; /* 0 if unknown */
    List handlers; /* for a call, the Functions in its table */
    bool is_tail_call;
} Jump;

/* NULL unless the instruction jumps by a fetched value. */
Jump *jump_at(const Function *function, Value *instruction);

/* Whether it tells characters apart, or their classes. */
bool jump_reads_characters(const Jump *jump);

/* Builds a number for the chosen handler that is the same in every process. */
Value *jump_opcode(Module *module, const Jump *jump, Value *site);
