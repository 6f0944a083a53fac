/* Finds the top of a guest's stack: the pointer or index, other than the pc, that handlers move
 * both up and down by small constants. */
#pragma once

#include "jump.h"

/* Builds the top, counted in slots, where the builder stands, which is before the jump. NULL if
 * there is no stack to be seen. Where a switch has copies, each has other phis, so then only a top
 * that is in memory will do. */
Value *height_at(const Function *function, const Jump *jump, bool has_copies);
