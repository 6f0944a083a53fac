/* A puzzle whose key is compared only by the branch that closes a loop. */
#include <lpcfuzz.h>
#include <string.h>

/* Not a constant, or it would be learned as a token. */
static volatile uint64_t secret = 0x1badc0de5eedf00d;

static const uint8_t *next, *end;

__attribute__((noinline, no_sanitize("coverage"))) static uint64_t next_word(void) {
    uint64_t word = 0;
    if (end - next >= 8) memcpy(&word, next, sizeof word), next += sizeof word;
    return word;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    next = data, end = data + size;
    int turns = 0;
    do turns++;
    while (next_word() == secret);
    if (turns > 2) LPC_FINDING("solved");
    return 0;
}
