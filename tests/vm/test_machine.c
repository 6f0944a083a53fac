/* What only a caller of the library sees: one machine, used again and again. */
#include "tests/vm/support.h"
#include "vm/bounds.h"
#include "vm/machine.h"

static RunResult run_text(Machine *machine, const char *text, const Storage *storage) {
    Program program = from_assembly(text);
    Run run = {.program = &program, .storage = storage, .gas = DEFAULT_GAS};
    RunResult result = machine_run(machine, &run);
    program_free(&program);
    return result;
}

TEST(a_run_sees_nothing_of_the_last) {
    Machine *machine = machine_new();
    RunResult result =
        run_text(machine, "PUSH 9\nPUSH 4095\nMSTORE\nPUSH 9\nSTORE 1\nPUSH 9\nPUSH 9", NULL);
    assert_int_equal(result.writes->count, 1);

    result = run_text(machine, "PUSH 4095\nMLOAD\nLOAD 1\nOR", NULL);
    assert_int_equal(result.height, 1);
    assert_word_equal(result.stack[0], word_from(0));
    assert_int_equal(result.writes->count, 0);
    machine_free(machine);
}

TEST(writes_shadow_the_storage_and_leave_it_alone) {
    Machine *machine = machine_new();
    Storage storage = {0};
    assert_true(storage_put(&storage, word_from(1), word_from(5)));

    RunResult result = run_text(machine, "LOAD 1\nPUSH 0\nSTORE 1\nLOAD 1", &storage);
    assert_word_equal(result.stack[0], word_from(5));
    assert_word_equal(result.stack[1], word_from(0));
    assert_word_equal(storage.slots[0].value, word_from(5));
    storage_free(&storage);
    machine_free(machine);
}

TEST(storage_survives_growing_sorting_and_clearing) {
    enum { KEYS = 1000 };
    Storage storage = {0};
    for (int round = 0; round < 2; round++) {
        for (uint64_t i = KEYS; i-- > 0;) {
            assert_null(storage_find(&storage, word_shl(word_from(i), 190)));
            assert_true(storage_put(&storage, word_shl(word_from(i), 190), word_from(i)));
        }
        storage_sort(&storage);
        assert_int_equal(storage.count, KEYS);
        for (uint64_t i = 0; i < KEYS; i++) {
            assert_ptr_equal(storage_find(&storage, word_shl(word_from(i), 190)),
                             &storage.slots[i]);
            assert_int_equal(storage.slots[i].value.limb[0], i);
        }
        storage_clear(&storage);
    }
    storage_free(&storage);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_run_sees_nothing_of_the_last),
        cmocka_unit_test(writes_shadow_the_storage_and_leave_it_alone),
        cmocka_unit_test(storage_survives_growing_sorting_and_clearing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
