/* Keeps each input that is its own one string, or that looks like a name in lower case. */
#include <lpcfuzz.h>

__attribute__((used, retain)) static const uint8_t constants[] = "\0THE_TARGETS_WORD";

/* Returns 0 for any other input. Mutation alone seldom spells so many different letters. */
__attribute__((noinline, no_sanitize("coverage"))) static uint64_t word_of(const uint8_t *data,
                                                                           size_t size) {
    size_t same = 0;
    while (same < size && constants[1 + same] && data[same] == constants[1 + same]) same++;
    if (same == size && !constants[1 + same]) return 1;
    uint64_t letters = 0;
    for (size_t i = 0; i < size; i++) {
        if (data[i] < '_' || data[i] > 'z') return 0;
        letters |= 1ULL << (data[i] - '_');
    }
    return __builtin_popcountll(letters) >= 7 ? letters : 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    LPC_SET(word_of(data, size));
    return 0;
}
