/* Proves, without running it and in linear time, that a program keeps its stack in order:
 *
 *   - no instruction underflows, and each is always reached at one height;
 *   - a function stays within its IN words, returns with its OUT and does not run off its end;
 *   - nothing recurses, and neither the stack nor the calls pass their limits.
 *
 * What cannot be reached is not judged. */
#ifndef VM_VERIFY_H
#define VM_VERIFY_H

#include "vm/program.h"

/* Gives the most words that the stack can hold, arguments included, or the first error. */
bool verify(const Program *program, uint32_t argument_count, uint32_t *max_depth, Diagnostic *why);

#endif
