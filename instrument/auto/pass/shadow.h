/* Brings a fact about a fetch to the dispatch. Wherever the selector passes through a phi or a
 * variable, a second one, its shadow, carries the fact beside it. */
#pragma once

#include "module.h"

typedef enum {
    SHADOW_ADDRESS, /* from which the instruction was loaded */
    SHADOW_INDEX,   /* at which the selector was looked up in a table */
} ShadowKind;

/* A word that is known wherever `value` is. It is 0 on a path that has no such fact. This moves the
 * builder. */
Value *shadow_of(Module *module, Value *value, ShadowKind kind);
