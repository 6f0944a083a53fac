#include "fuzzer/engine/corpus/own_features.h"

#include <xxhash.h>

#include "fuzzer/base/rng.h"
#include "fuzzer/engine/observe/edge_scan.h"
#include "instrument/marks.h"

/* Bits that differ lead towards a masked or mixed value, magnitude towards a computed one. */
uint64_t comparison_closeness(const Comparison *comparison) {
    uint64_t a = comparison->a, b = comparison->b;
    if (comparison->equal) return CLOSEST;
    if (comparison->kind == COMPARE_SWITCH) return 1;
    if (comparison->kind == COMPARE_BYTES)
        return 1 + bytes_common_prefix(comparison_bytes(a, comparison->a_size),
                                       comparison_bytes(b, comparison->b_size));
    return CLOSEST - __builtin_popcountll(a ^ b) - bit_length(a > b ? a - b : b - a);
}

uint64_t comparison_word(const Comparison *comparison, Bytes operand) {
    return XXH3_64bits(operand.data, operand.size) + comparison->equal;
}

static bool bears_witness(const Comparison *comparison, const Witness *witness) {
    if (comparison->key != witness->key) return false;
    if (witness->kind == WITNESS_COMPARISON)
        return comparison_closeness(comparison) >= witness->level;
    Bytes a = comparison_bytes(comparison->a, comparison->a_size),
          b = comparison_bytes(comparison->b, comparison->b_size);
    return comparison_word(comparison, b) == witness->level ||
           comparison_word(comparison, a) == witness->level;
}

static bool counter_is_met(const Witness *witness) {
    const uint8_t *counters = coverage_map.modules[witness->key >> 32].counters;
    return counters && edge_bucket(counters[(uint32_t)witness->key]) & witness->level;
}

static bool slot_is_met(const Witness *witness) {
    const Slot *slot = slot_find(witness->key);
    if (!slot || !slot->count) return false;
    if (witness->kind == WITNESS_SLOT) return slot_bucket(slot->count) & witness->level;
    return coverage_map.marks[slot - coverage_map.slots].rank >= witness->level;
}

/* Witnesses are in the order of the log, so each search goes on from where the last one ended. */
static bool comparison_is_met(const Witness *witness, uint32_t *cursor) {
    uint32_t count = coverage_map.run.logging ? log_count(&coverage_map.log) : 0;
    for (uint32_t left = count; left > 0; left--, (*cursor)++) {
        if (*cursor >= count) *cursor = 0;
        if (bears_witness(&coverage_map.log.entries[*cursor], witness)) return true;
    }
    return false;
}

size_t claim_witnesses_met(const Claim *claim) {
    uint32_t cursor = 0;
    for (size_t i = 0; i < claim->witness_count; i++) {
        const Witness *witness = &claim->witnesses[i];
        bool met = witness->kind == WITNESS_COUNTER      ? counter_is_met(witness)
                   : witness->kind >= WITNESS_COMPARISON ? comparison_is_met(witness, &cursor)
                                                         : slot_is_met(witness);
        if (!met) return i;
    }
    return claim->witness_count;
}
