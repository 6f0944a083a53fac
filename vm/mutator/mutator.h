/* A mutator that understands bytecode. It plugs in through libFuzzer's interface alone.
 *
 * Its output depends only on its input, the seed and what LLVMFuzzerMutate gives. It keeps its
 * working space between calls, so it serves one thread. */
#ifndef VM_MUTATOR_MUTATOR_H
#define VM_MUTATOR_MUTATOR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Its programs are valid for a run with so many arguments. */
enum { MUTATOR_ARGUMENTS = 1 };

/* From now on, leaves mutation to the engine's byte-level mutators. */
void mutator_choose_bytes(void);

/* For about one seed in ten, the output is meant to be almost valid, to test the verifier. */
bool mutator_means_flaw(unsigned seed);

/* Both take any bytes, and return the size of their output, or 0 if nothing fits. */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed);
size_t LLVMFuzzerCustomCrossOver(const uint8_t *data, size_t size, const uint8_t *other,
                                 size_t other_size, uint8_t *out, size_t max_size, unsigned seed);

/* The engine provides this. Weak, so that a harness also links without an engine. */
__attribute__((weak)) size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size);

#endif
