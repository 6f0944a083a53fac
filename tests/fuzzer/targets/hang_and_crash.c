/* Hangs on "H", which is found first, and crashes on "crash". */
#include <stdint.h>
#include <string.h>

static volatile int *volatile nowhere;
static volatile int turns;

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size == 1 && data[0] == 'H')
        for (;;) turns++;
    if (size >= 5 && memcmp(data, "crash", 5) == 0) *nowhere = 1;
    return 0;
}
