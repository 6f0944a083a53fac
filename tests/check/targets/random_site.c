/* One site reports a random number. */
#include <stdlib.h>

#include "machine.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    LPC_SET(arc4random());
    run_program(data, size);
    return 0;
}
