/* Combines words into table keys, where a call to a hash library would cost too much. */
#pragma once

#include <stdint.h>

#define MIX_ODD_A 0x9e3779b97f4a7c15ULL
#define MIX_ODD_B 0xd6e8feb86659fd93ULL

static inline uint64_t rotate_left(uint64_t word, unsigned bits) {
    return word << bits | word >> (64 - bits);
}

static inline uint64_t mix(uint64_t a, uint64_t b) {
    uint64_t word = (rotate_left((a + 1) * MIX_ODD_A, 29) + b) * MIX_ODD_B;
    return word ^ word >> 32;
}

static inline uint64_t mix3(uint64_t a, uint64_t b, uint64_t c) {
    return mix(mix(a, b), c);
}
