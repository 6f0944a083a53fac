#include "fuzzer/engine/execute/comparison.h"

#include <xxhash.h>

#include "fuzzer/base/rng.h"

uint64_t comparison_word(const Comparison *comparison, Bytes operand) {
    return XXH3_64bits(operand.data, operand.size) + comparison->equal;
}

/* Numbers are measured in two ways at once. The count of differing bits leads towards a masked or
 * mixed value, and the size of the difference towards a computed one. */
uint64_t comparison_closeness(const ComparisonLog *log, const Comparison *comparison) {
    uint64_t a = comparison->a, b = comparison->b;
    if (comparison->equal) return CLOSEST;
    if (comparison->kind == COMPARE_SWITCH) return 1;
    if (comparison->kind == COMPARE_BYTES) return 1 + comparison_common_prefix(log, comparison);
    return CLOSEST - __builtin_popcountll(a ^ b) - bit_length(a > b ? a - b : b - a);
}
