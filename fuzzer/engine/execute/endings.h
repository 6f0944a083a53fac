/* How many runs ended in each way. One that crashes or hangs is in none of these counts, and one
 * that ends in LPC_FINDING is in none unless it had a fault. */
#pragma once

#include <stdint.h>

/* Each is a key of stats.json too. */
#define ENDINGS(X)                                                                                 \
    X(rejected) /* the parser or the verifier refused the input */                                 \
    X(errors)   /* the guest ended in LPC_ERROR */                                                 \
    X(finished) /* the guest ran to its end */                                                     \
    X(faulted)  /* a fault was injected, so the ending says nothing about the input */

typedef struct {
#define DECLARE_ENDING(name) uint64_t name;
    ENDINGS(DECLARE_ENDING)
} Endings;

static inline void endings_add(Endings *sum, Endings other) {
#define ADD_ENDING(name) sum->name += other.name;
    ENDINGS(ADD_ENDING)
}

static inline void endings_subtract(Endings *sum, Endings other) {
#define SUBTRACT_ENDING(name) sum->name -= other.name;
    ENDINGS(SUBTRACT_ENDING)
}
