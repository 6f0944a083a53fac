/* libFuzzer's harness interface. A target defines those of the weak functions that it wants. */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef int (*Harness)(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

__attribute__((weak)) int LLVMFuzzerInitialize(int *argc, char ***argv);
__attribute__((weak)) size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size,
                                                     unsigned seed);
__attribute__((weak)) size_t LLVMFuzzerCustomCrossOver(const uint8_t *a, size_t a_size,
                                                       const uint8_t *b, size_t b_size,
                                                       uint8_t *out, size_t max_size,
                                                       unsigned seed);

/* These two are ours. */
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size);
int LLVMFuzzerRunDriver(int *argc, char ***argv, Harness harness);
