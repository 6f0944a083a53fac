/* Laws that tie the operations to one another. test_arithmetic.py checks them against Python. */
#include <string.h>

#include "tests/vm/support.h"

enum { TRIALS = 100000 };

TEST(division_undoes_multiplication) {
    Random random = {{1}};
    for (int i = 0; i < TRIALS; i++) {
        Word a = random_word(&random);
        Word b = random_word(&random);
        if (word_is_zero(b)) continue;
        WordDivision d = word_divide(a, b);
        assert_true(word_less(d.remainder, b));
        assert_true(word_equal(word_mul(d.quotient, b), word_sub(a, d.remainder)));
    }
}

TEST(shifts_scale_by_powers_of_two) {
    Random random = {{2}};
    Word power = word_from(1);
    for (uint64_t bits = 0; bits < WORD_BITS; bits++, power = word_add(power, power)) {
        Word a = random_word(&random);
        assert_word_equal(word_shl(a, bits), word_mul(a, power));
        assert_word_equal(word_shr(a, bits), word_divide(a, power).quotient);
    }
    assert_true(word_is_zero(power));
}

TEST(text_and_bytes_read_back) {
    Random random = {{3}};
    for (int i = 0; i < TRIALS / 100; i++) {
        Word a = random_word(&random);
        WordText text = word_format(a);
        Word parsed;
        assert_null(word_parse(text.digits, strlen(text.digits), &parsed));
        assert_true(word_equal(parsed, a));

        uint8_t bytes[WORD_BYTES];
        word_to_bytes(a, bytes);
        assert_int_equal(bytes[WORD_BYTES - 1], a.limb[0] & 0xff);
        assert_true(word_equal(word_from_bytes(bytes, sizeof bytes), a));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(division_undoes_multiplication),
        cmocka_unit_test(shifts_scale_by_powers_of_two),
        cmocka_unit_test(text_and_bytes_read_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
