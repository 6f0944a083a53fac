/* Slowly yields new pcs, values, records and findings, so that a kill always interrupts some. */
#include <lpcfuzz.h>
#include <stdlib.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    usleep(500);
    if (size < 3) return 0;
    uint64_t sum = 0;
    for (size_t i = 0; i < size; i++) sum += data[i];
    LPC_MAX(sum);
    LPC_SET(data[0]);
    LPC_STEP(1, data[1], 0, 0);
    LPC_STEP(1, data[2] % 16, 0, 0);
    if (sum % 509 == 77) LPC_FINDING("an unlucky sum");
    if (sum % 1021 == 333) abort();
    return 0;
}
