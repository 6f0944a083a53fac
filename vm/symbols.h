/* The assembler's names. A name may be used before it is defined, so they are collected first, then
 * sorted once and looked up. Start from a zeroed Symbols. */
#ifndef VM_SYMBOLS_H
#define VM_SYMBOLS_H

#include "vm/scan.h"

/* A label's scope is the index of its function. Functions share this one. */
#define FUNCTION_SCOPE UINT32_MAX

typedef struct {
    uint32_t scope;
    Token name;
    uint32_t line;
    uint32_t value;
} Symbol;

typedef struct {
    Symbol *items;
    uint32_t count, capacity;
} Symbols;

/* Fails on a malformed name. */
bool symbols_add(Symbols *symbols, Symbol symbol, Diagnostic *why);

/* Fails on a name that is there twice. */
bool symbols_sort(Symbols *symbols, Diagnostic *why);

/* In sorted symbols, finds the definition that `use` refers to. */
bool symbols_resolve(const Symbols *symbols, const Symbol *use, uint32_t *value, Diagnostic *why);

void symbols_free(Symbols *symbols);

#endif
