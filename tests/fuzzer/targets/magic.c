/* Aborts on inputs that start with "FUZZ". */
#include <stdint.h>
#include <stdlib.h>

static volatile int depth;

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    for (depth = 0; depth < 4; depth++)
        if ((size_t)depth >= size || data[depth] != (uint8_t) "FUZZ"[depth]) return 0;
    abort();
}
