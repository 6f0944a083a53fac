/* What a harness has offered through <lpcfuzz/harness.h> and the engine has not yet taken. What it
 * says of a single run is in the coverage map. */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef enum { ADVICE_SEED, ADVICE_TOKEN, ADVICE_WARNING, ADVICE_KINDS } AdviceKind;

typedef struct Advice {
    struct Advice *next;
    size_t size;
    uint8_t bytes[];
} Advice;

/* The oldest, for the caller to free; or NULL. */
Advice *advice_take(AdviceKind kind);
