/* A small, fast random generator. The same seed gives the same campaign. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "instrument/mix.h"

typedef struct {
    uint64_t state;
} Rng;

static inline Rng rng_from_seed(uint64_t seed) {
    return (Rng){mix(seed, 0)};
}

static inline uint64_t rng_next(Rng *rng) {
    rng->state += MIX_ODD_A;
    __uint128_t product = (__uint128_t)rng->state * (rng->state ^ MIX_ODD_B);
    return (uint64_t)(product >> 64) ^ (uint64_t)product;
}

/* Depends on the high bits of `random`, and leaves the low ones for other choices. */
static inline uint64_t scale_below(uint64_t random, uint64_t limit) {
    return (uint64_t)((__uint128_t)random * limit >> 64);
}

/* From 0 to limit - 1; 0 if the limit is 0. */
static inline uint64_t rng_below(Rng *rng, uint64_t limit) {
    return scale_below(rng_next(rng), limit);
}

static inline bool rng_one_in(Rng *rng, uint64_t odds) {
    return rng_below(rng, odds) == 0;
}

static inline unsigned bit_length(uint64_t value) {
    return value ? 64 - __builtin_clzll(value) : 0;
}

/* From 0 to limit - 1, each order of magnitude about as likely as another. */
static inline uint64_t rng_log_below(Rng *rng, uint64_t limit) {
    uint64_t bits = rng_next(rng);
    uint64_t bound = 1ULL << ((bits & 0xffff) * (bit_length(limit) + 1) >> 16) % 64;
    return scale_below(bits, bound < limit ? bound : limit);
}

/* From 0 to limit - 1, each order of magnitude less likely than the one below it. */
static inline uint64_t rng_small_below(Rng *rng, uint64_t limit) {
    uint64_t bits = rng_next(rng);
    uint64_t bound = 2ULL << __builtin_ctzll((bits & (bits >> 12 | bits >> 24)) | 1U << 12);
    return scale_below(bits, bound < limit ? bound : limit);
}
