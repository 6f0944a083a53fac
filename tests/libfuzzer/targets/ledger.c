/* Two bugs, of which the first hides the second. The first needs "ID" at the start, and a fifth
 * byte that is no space. */
#include <stdint.h>
#include <stdlib.h>

static volatile int sink;

__attribute__((noinline)) static void read_account(const uint8_t *data, size_t size) {
    if (data[0] == 'I' && data[1] == 'D' && data[4] != ' ') sink = data[size];
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size < 8) return 0;
    read_account(data, size);
    abort();
}
