/* What decides whether a program that compiles still runs to its end after an edit: which names
 * are defined there, and which types the function, operator or object at that place accepts. */
#pragma once

#include "fuzzer/engine/syntax/model.h"
#include "fuzzer/engine/syntax/names.h"

/* One phrase in the place of another. Both outlines have had their names resolved. */
typedef struct {
    Phrase removed, replacement;
    /* Not 0 if the replacement's free variables are renamed to ones that are defined at its new
     * place; see names_bind. */
    uint64_t salt;
} Rewrite;

/* The first trait says most exactly what is put where. */
void finishing_traits(Rewrite rewrite, Traits *traits);
