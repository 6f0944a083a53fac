/* A harness with a few things to find, which insists on the limits in its environment. */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

static volatile int rung;

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (getenv("SHORT") && size > 5) abort();
    for (size_t i = 0; getenv("ASCII") && i < size; i++)
        if (data[i] > '~' || data[i] < '\t') abort();
    if (size && data[0] == 'a') rung = 1;
    if (size && data[0] == 'b') rung = 2;
    if (size && data[0] == 'c') rung = 3;
    if (size >= 4 && memcmp(data, "\xfe\xed\xfa\xce", 4) == 0) rung = 4;
    if (size && data[0] == 'r' && getenv("REJECT")) {
        rung = 5;
        return -1;
    }
    return 0;
}
