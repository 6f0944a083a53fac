/* A validator of a 96-byte record whose bytes are scrambled through a table. Its rules run in
 * their own order, not the record's. The bug is in what handles a valid record. */
#include <lpcfuzz.h>
#include <stdlib.h>

enum { RECORD_SIZE = 96 };

static const struct rule {
    uint8_t offset, value;
} rules[] = {
    {71, 0x3a}, {4, 0xc5},  {58, 0x11}, {93, 0x7e}, {22, 0x09}, {40, 0xd2}, {9, 0x64},  {85, 0xb7},
    {33, 0x2f}, {66, 0x90}, {1, 0xe8},  {49, 0x53}, {78, 0x1c}, {17, 0xa1}, {95, 0x46}, {28, 0xfb},
    {61, 0x85}, {12, 0x37}, {88, 0xcc}, {44, 0x6d}, {25, 0x02}, {74, 0x99}, {6, 0x58},  {53, 0xee},
    {81, 0x23}, {36, 0xb0}, {19, 0x75}, {90, 0x4b}, {47, 0xde}, {63, 0x17}, {14, 0x8a}, {31, 0xf4},
};

static uint8_t descramble[256];

/* Powers of 3 modulo 257 visit every byte once. */
__attribute__((constructor)) static void build_table(void) {
    for (unsigned byte = 0, power = 1; byte < 256; byte++, power = power * 3 % 257)
        descramble[byte] = power - 1;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size < RECORD_SIZE) return 0;
        /* Unrolled, each rule would have an edge of its own, as rules read from a file never do. */
#pragma clang loop unroll(disable)
    for (size_t i = 0; i < sizeof rules / sizeof *rules; i++) {
        LPC_STEP(0, i, 0, 0);
        if (descramble[data[rules[i].offset]] != rules[i].value) return 0;
    }
    abort();
}
