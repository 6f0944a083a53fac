/* Fails on the input that equals its argument, of which it keeps only a hash. */
#include <lpcfuzz.h>
#include <string.h>

static uint64_t wanted;

/* NOLINTNEXTLINE(readability-non-const-parameter): libFuzzer fixes the signature. */
int LLVMFuzzerInitialize(int *argc, char ***argv) {
    const char *token = *argc > 1 ? (*argv)[1] : "";
    wanted = lpc_unit_id(token, strlen(token));
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size && lpc_unit_id(data, size) == wanted) LPC_FINDING("the token");
    return 0;
}
