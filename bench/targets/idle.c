/* Costs its worker almost nothing, so that a supervisor's own work can be measured. It fails on one
 * input, of which it keeps only a hash, to show when that input has arrived. */
#include <lpcfuzz.h>
#include <string.h>

static uint64_t awaited;

int LLVMFuzzerInitialize(const int *argc, char ***argv) {
    const char *word = (*argv)[*argc - 1];
    awaited = lpc_unit_id(word, strlen(word));
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size && lpc_unit_id(data, size) == awaited) LPC_FINDING("it has arrived");
    return 0;
}
