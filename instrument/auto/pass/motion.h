/* Why an address may differ from one time to the next. A pc moves; the address of a field such as
 * parser->mode does not. */
#pragma once

#include "cells.h"

typedef struct {
    bool in_loop;       /* it may change with each round of a loop */
    bool steps;         /* it comes from a variable that the function adds a constant to */
    bool from_argument; /* without a load in between */
    bool from_memory;
    List variables; /* the phis, arguments and loads that it is computed from */
} Motion;

/* Adds what is true of this address. */
void motion_add(Motion *motion, const Function *function, Value *address);

static inline bool motion_exists(Motion motion) {
    return motion.in_loop || motion.steps || motion.from_argument || motion.from_memory;
}
