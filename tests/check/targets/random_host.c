/* The annotations are stable, but a host function is not. */
#include <stdlib.h>

#include "machine.h"

static volatile int collections;

__attribute__((noinline)) static void collect_garbage(void) {
    if (arc4random() % 2) collections++;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    collect_garbage();
    run_program(data, size);
    return 0;
}
