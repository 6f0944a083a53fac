#include "instrument/marks.h"
#include "lpcfuzz.h"
#include "tests/fuzzer/engine.h"

enum { VALUES = 100000 };

/* Reports each of the values twice, as a run would. */
static void run_values(Evaluator *evaluator, uint64_t first) {
    executor_discard_run(evaluator->executor);
    coverage_map.run = (Run){0};
    for (uint64_t i = 0; i < 2 * (uint64_t)VALUES; i++) lpc_set(first + i % VALUES, "site");
}

ENGINE_TEST(marks_are_counted_exactly_and_old_ones_give_way) {
    Evaluator *evaluator = make_evaluator(arena, settings_default());
    feedback_recover(evaluator->feedback);
    for (uint64_t run = 0; run < 6; run++) {
        uint64_t first = (run ? run - 1 : 0) * (VALUES - 1000), sum = 0;
        run_values(evaluator, first);
        assert_int_equal(map_hit_count(&coverage_map), VALUES);
        for (uint32_t nth = 0; nth < VALUES; nth++) {
            uint32_t index = map_hit_index(&coverage_map, nth);
            const Slot *slot = map_slot(&coverage_map, index);
            assert_true(slot->count == 2 && slot_find(slot->key) == index);
            sum += map_mark(&coverage_map, index)->value - first;
        }
        assert_int_equal(sum, (uint64_t)VALUES * (VALUES - 1) / 2);
    }
    const ExtraSlots *extra = coverage_map.extra;
    assert_true(extra->last_reused);
    assert_in_range(extra->used, 1, 2 * extra->most_touched + MAP_SLOTS);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(marks_are_counted_exactly_and_old_ones_give_way),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
