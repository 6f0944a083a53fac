/* Only the first process to start can find the secret, and only the others fail on it. */
#include <lpcfuzz.h>
#include <string.h>
#include <sys/stat.h>

static const char secret[] = "\x01\x9f\x13\xc7\x02\xe4\x88\x05";
static int is_first;
static uint64_t secret_id;

/* NOLINTNEXTLINE(readability-non-const-parameter): libFuzzer fixes the signature. */
int LLVMFuzzerInitialize(int *argc, char ***argv) {
    (void)argc, (void)argv;
    is_first = mkdir("first", 0700) == 0;
    secret_id = lpc_unit_id(secret, strlen(secret));
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size < strlen(secret)) return 0;
    if (is_first && memcmp(data, secret, strlen(secret)) == 0) LPC_SET(1);
    if (!is_first && lpc_unit_id(data, strlen(secret)) == secret_id) LPC_FINDING("shared");
    return 0;
}
