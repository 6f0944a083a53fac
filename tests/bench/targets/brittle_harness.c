/* A harness with a bug of its own, which is not the interpreter's. */
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

void brittle_run(int opcode, void (*call_host)(void));

static void host_function(void) {
    abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size) brittle_run(data[0], host_function);
    return 0;
}
