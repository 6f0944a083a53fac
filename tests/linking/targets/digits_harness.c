/* Every input takes the same edges here. All that differs is in digits_library.c. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

size_t count_digits(const unsigned char *data, size_t size);
void give_up(void);
size_t twice(size_t size);

/* Clang does not instrument such a function, and that is no reason for a warning. */
__attribute__((noinline)) void give_up(void) {
    fputs("too many digits\n", stderr);
    abort();
}

/* Nor is one that is left out on purpose. */
__attribute__((noinline, no_sanitize("coverage"))) size_t twice(size_t size) {
    return 2 * size;
}

int LLVMFuzzerTestOneInput(const unsigned char *data, size_t size) {
    unsigned char *copy = malloc(size + 1);
    memcpy(copy, data, size);
    if (count_digits(copy, size) > twice(size)) give_up();
    free(copy);
    return 0;
}
