/* Reads one logged comparison. Operands that are strings or switch cases lie in its log's pool. */
#pragma once

#include "fuzzer/base/bytes.h"
#include "instrument/map.h"

static inline Bytes comparison_a(const ComparisonLog *log, const Comparison *comparison) {
    return (Bytes){log_operand(log, comparison->a), comparison->a_size};
}

static inline Bytes comparison_b(const ComparisonLog *log, const Comparison *comparison) {
    return (Bytes){log_operand(log, comparison->b), comparison->b_size};
}

static inline uint64_t comparison_case(const ComparisonLog *log, const Comparison *comparison,
                                       size_t index) {
    return integer_load(log_operand(log, comparison->b) + 8 * index, 8, false);
}

static inline size_t comparison_common_prefix(const ComparisonLog *log,
                                              const Comparison *comparison) {
    return bytes_common_prefix(comparison_a(log, comparison), comparison_b(log, comparison));
}

/* A hash of one operand, and of whether the other equals it. */
uint64_t comparison_word(const Comparison *comparison, Bytes operand);

enum { CLOSEST = 2 * MAP_OPERAND_SIZE };

/* Grows from 1 to CLOSEST as the operands approach each other. */
uint64_t comparison_closeness(const ComparisonLog *log, const Comparison *comparison);
