/* Picks the frame of a stack that is at fault. Each function gives NULL if the stack has none of
 * the user's code.
 *
 * A wrapper is a small function that several lines call, such as a checked accessor or xmalloc.
 * What it does on behalf of a caller is that caller's doing. */
#pragma once

#include "fuzzer/campaign/failure/stack.h"

/* The innermost of the user's frames. */
const Frame *blame_top(const Stack *stack);

/* For an abort, an exit or a trap: past wrappers and functions that never return. */
const Frame *blame_giving_up(const Stack *stack);

/* For an allocation or a free: past wrappers. */
const Frame *blame_allocating(const Stack *stack);

/* For a failure in code that a guest's instructions share: the frame that tells which of them was
 * running. That is its handler, or the dispatch loop. NULL if the failure is in a handler itself,
 * or in a function that is too large to be an accessor. */
const Frame *blame_instruction(const Stack *stack);

/* The innermost function of `later` that `earlier` has too. */
const Frame *blame_common_caller(const Stack *earlier, const Stack *later);
