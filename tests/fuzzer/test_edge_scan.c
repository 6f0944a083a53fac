#include <string.h>

#include "fuzzer/base/bytes.h"
#include "fuzzer/base/rng.h"
#include "fuzzer/engine/execute/edge_scan.h"
#include "tests/fuzzer/unit.h"

enum { LARGEST = 700 };

TEST(buckets_are_libfuzzers) {
    static const unsigned starts[] = {1, 2, 3, 4, 8, 16, 32, 128, 256};
    assert_int_equal(edge_bucket(0), 0);
    for (unsigned bit = 0; bit < 8; bit++)
        for (unsigned count = starts[bit]; count < starts[bit + 1]; count++)
            assert_int_equal(edge_bucket(count), 1 << bit);
}

static void check_scan(EdgeScan *scan, const uint8_t *counts, const uint8_t *seen, size_t size) {
    uint8_t counters[LARGEST + 1];
    EdgeHit hits[LARGEST];
    memcpy(counters, counts, size);
    counters[size] = 0x55;
    size_t found = scan(counters, seen, size, hits), expected = 0;
    for (size_t i = 0; i < size; i++) {
        assert_int_equal(counters[i], 0);
        if (!(edge_bucket(counts[i]) & ~seen[i])) continue;
        assert_true(expected < found);
        assert_int_equal(hits[expected].index, i);
        assert_int_equal(hits[expected++].bucket, edge_bucket(counts[i]));
    }
    assert_int_equal(found, expected);
    assert_int_equal(counters[size], 0x55);
}

TEST(both_scans_find_exactly_what_is_new_and_clear_the_rest) {
    Rng rng = rng_from_seed(1);
    for (int round = 0; round < 20000; round++) {
        uint8_t counts[LARGEST], seen[LARGEST];
        size_t size = rng_below(&rng, LARGEST + 1);
        uint64_t sparseness = 1 + rng_log_below(&rng, 400), novelty = 1 + rng_log_below(&rng, 100);
        for (size_t i = 0; i < size; i++) {
            counts[i] = rng_one_in(&rng, sparseness) ? rng_log_below(&rng, 256) : 0;
            seen[i] = rng_next(&rng) | (rng_one_in(&rng, novelty) ? 0 : edge_bucket(counts[i]));
        }
        check_scan(edge_scan_portable, counts, seen, size);
        check_scan(edge_scan_fastest(), counts, seen, size);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(buckets_are_libfuzzers),
        cmocka_unit_test(both_scans_find_exactly_what_is_new_and_clear_the_rest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
