/* Inputs end with a checksum, which only the target's own mutators keep right. */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size);

static uint8_t checksum(const uint8_t *data, size_t size) {
    uint8_t sum = 7;
    while (size--) sum = sum * 31 + *data++;
    return sum;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed) {
    if (seed % 100 == 0 && getenv("BREAK_THE_MUTATOR")) abort();
    size = LLVMFuzzerMutate(data, size ? size - 1 : 0, max_size - 1);
    data[size] = checksum(data, size);
    return size + 1;
}

static const uint8_t crossed[] = {0xde, 0x17, 0xa9, 0x42, 0x8c, 0x61};

size_t LLVMFuzzerCustomCrossOver(const uint8_t *a, size_t a_size, const uint8_t *b, size_t b_size,
                                 uint8_t *out, size_t max_size, unsigned seed) {
    if (!a_size || !b_size || max_size <= sizeof crossed || a[0] == b[0] || seed % 8) return 0;
    memcpy(out, crossed, sizeof crossed);
    out[sizeof crossed] = checksum(out, sizeof crossed);
    return sizeof crossed + 1;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static volatile int depth;
    if (!size--) return 0;
    if (data[size] != checksum(data, size)) exit(1);
    if (size == sizeof crossed && checksum(data, size) == checksum(crossed, size) &&
        data[0] == 0xde)
        depth = 9;
    if (size < 2 || data[0] != 'o') return 0;
    depth = 1;
    if (data[1] == 'k') abort();
    return 0;
}
