/* Healthy annotations, and inputs that crash or hang. */
#include <stdlib.h>
#include <unistd.h>

#include "machine.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size == 2 && data[0] == 'C' && data[1] == '!') abort();
    if (size == 2 && data[0] == 'H' && data[1] == '!') pause();
    run_program(data, size);
    return 0;
}
