#include "fuzzer/engine/corpus/throttle.h"
#include "tests/fuzzer/unit.h"

enum { QUOTA = 512, SPACING = 8 };

/* How many finds get through, of a source that has one in every `period` runs. */
static uint32_t finds_in(uint64_t runs, uint64_t period) {
    Throttle throttle = {0};
    for (uint64_t now = period; now <= runs; now += period)
        if (!throttle_is_asleep(&throttle, now)) throttle_count(&throttle, QUOTA, SPACING, now);
    return throttle.finds;
}

TEST(a_source_within_its_quota_is_never_paused) {
    assert_int_equal(finds_in(QUOTA, 1), QUOTA);
}

TEST(a_slow_source_passes_its_quota) {
    assert_int_equal(finds_in(4 * QUOTA * 100, 100), 4 * QUOTA);
}

TEST(noise_grows_with_the_logarithm_of_the_runs) {
    uint32_t early = finds_in(100000, 1), late = finds_in(25600000, 1);
    assert_in_range(early, QUOTA, 2 * QUOTA);
    assert_in_range(late, early + 1, 2 * early);
}

TEST(a_streak_is_suspect_until_it_ends) {
    Throttle throttle = {0};
    uint64_t now = 1000;
    while (now < 1004) throttle_count(&throttle, QUOTA, SPACING, now++);
    assert_false(throttle_is_suspect(&throttle, now));
    while (now < 1020) throttle_count(&throttle, QUOTA, SPACING, now++);
    assert_true(throttle_is_suspect(&throttle, now) && throttle_is_noisy(&throttle));
    assert_false(throttle_is_suspect(&throttle, now + 100));
}

TEST(one_run_can_flood) {
    Throttle throttle = {0};
    Pace pace = PACE_FAIR;
    for (int feature = 0; feature < 1000000 && pace == PACE_FAIR; feature++)
        pace = throttle_count(&throttle, QUOTA, SPACING, 1);
    assert_int_equal(pace, PACE_FLOOD);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_source_within_its_quota_is_never_paused),
        cmocka_unit_test(a_slow_source_passes_its_quota),
        cmocka_unit_test(noise_grows_with_the_logarithm_of_the_runs),
        cmocka_unit_test(a_streak_is_suspect_until_it_ends),
        cmocka_unit_test(one_run_can_flood),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
