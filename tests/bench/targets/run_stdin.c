/* Gives a harness one input, with no fuzzer involved. */
#include <stdint.h>
#include <stdio.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int main(void) {
    static uint8_t input[4096];
    return LLVMFuzzerTestOneInput(input, fread(input, 1, sizeof input, stdin));
}
