/* A few branches and no bug, so that nearly all of an execution's time is the engine's. */
#include <stddef.h>
#include <stdint.h>

/* Volatile, or the compiler would fold the branches away. */
static volatile int matched;

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size < 4 || data[0] != 't') return 0;
    matched = 1;
    if (data[1] != 'i') return 0;
    matched = 2;
    if (data[2] != 'n') return 0;
    matched = 3;
    if (data[3] != 'y') return 0;
    matched = 4;
    return 0;
}
