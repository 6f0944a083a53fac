/* What an entry is kept for: the features that it brought to one lane.
 *
 * Each is remembered by a witness, a place in the coverage map, so that asking whether another
 * input has the same features costs a look-up or two and usually stops at the first. */
#pragma once

#include "fuzzer/base/bytes.h"
#include "instrument/map.h"

typedef enum {
    WITNESS_COUNTER,    /* key: module and index; level: the buckets that will do */
    WITNESS_SLOT,       /* level: the buckets that will do */
    WITNESS_RANK,       /* a slot, and the least rank that will do */
    WITNESS_COMPARISON, /* level: the least closeness that will do */
    WITNESS_WORD,       /* a comparison, and its comparison_word */
} WitnessKind;

typedef struct {
    uint64_t key, level;
    WitnessKind kind;
} Witness;

typedef struct Claim {
    Witness *witnesses;
    size_t witness_count;
    size_t held; /* features; a record is lost when another input beats it */
    struct Entry *owner;
} Claim;

/* How many of the claim's first witnesses the run that just ended has. Ask before it is judged. */
size_t claim_witnesses_met(const Claim *claim);

static inline bool claim_is_met(const Claim *claim) {
    return claim_witnesses_met(claim) == claim->witness_count;
}

/* One bit for each count up to 16, then one for each half of a power of two. */
static inline uint32_t slot_bucket(uint32_t count) {
    if (count <= 16) return 1U << (count - 1) % 32;
    unsigned magnitude = 31 - __builtin_clz(count);
    return 1U << MIN(31, 16 + 2 * (magnitude - 4) + (count >> (magnitude - 1) & 1));
}

static inline Bytes comparison_bytes(uint64_t offset, size_t size) {
    return (Bytes){log_operand(&coverage_map.log, offset), size};
}

static inline uint64_t comparison_case(const Comparison *comparison, size_t index) {
    return integer_load(log_operand(&coverage_map.log, comparison->b) + 8 * index, 8, false);
}

/* A hash of one operand, and of whether the other equals it. */
uint64_t comparison_word(const Comparison *comparison, Bytes operand);

enum { CLOSEST = 2 * MAP_OPERAND_SIZE };

/* Grows from 1 to CLOSEST as the operands approach each other. */
uint64_t comparison_closeness(const Comparison *comparison);
