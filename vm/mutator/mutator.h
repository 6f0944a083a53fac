/* A mutator that understands bytecode. It plugs in through libFuzzer's interface alone. */
#ifndef VM_MUTATOR_MUTATOR_H
#define VM_MUTATOR_MUTATOR_H

#include <stddef.h>
#include <stdint.h>

/* From now on, leaves mutation to the engine's byte-level mutators. */
void mutator_choose_bytes(void);

/* Both take any bytes, and return the size of their output, or 0 if nothing fits. */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed);
size_t LLVMFuzzerCustomCrossOver(const uint8_t *data, size_t size, const uint8_t *other,
                                 size_t other_size, uint8_t *out, size_t max_size, unsigned seed);

/* The engine provides this. */
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size);

#endif
