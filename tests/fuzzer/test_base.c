#include <stdlib.h>
#include <string.h>

#include "fuzzer/base/ring.h"
#include "fuzzer/base/rng.h"
#include "fuzzer/base/table.h"
#include "fuzzer/base/text.h"
#include "fuzzer/engine/execute/recorder.h"
#include "tests/fuzzer/unit.h"

enum { LARGEST = 5000 };

static Bytes numbered_bytes(uint64_t number, uint8_t buffer[LARGEST + COPY_SLACK]) {
    Rng rng = rng_from_seed(number);
    size_t size = rng_log_below(&rng, LARGEST + 1);
    for (size_t i = 0; i < size; i++) buffer[i] = rng_next(&rng);
    return (Bytes){buffer, size};
}

TEST(replacing_a_part_keeps_the_rest_and_the_capacity) {
    uint8_t buffer[8];
    Input input = {buffer, 0, sizeof buffer};
    input_assign(&input, bytes_of_text("abcdef"));
    input_replace(&input, 1, 2, bytes_of_text("X"));
    assert_true(bytes_equal(input_bytes(&input), bytes_of_text("aXdef")));
    input_replace(&input, 2, 0, bytes_of_text("12345"));
    assert_true(bytes_equal(input_bytes(&input), bytes_of_text("aX12345d")));
    input_replace(&input, 6, 100, bytes_of_text("zzzz"));
    assert_true(bytes_equal(input_bytes(&input), bytes_of_text("aX1234zz")));
}

TEST(a_ring_delivers_in_order_through_many_wraps) {
    Arena *arena = arena_create(&(Error){{0}});
    Ring *ring = ring_create(arena, LARGEST);
    Input body = arena_input(arena, LARGEST);
    uint8_t buffer[LARGEST + COPY_SLACK];
    uint32_t put = 0, taken = 0, kind;
    while (taken < 20000) {
        while (ring_put(ring, put, numbered_bytes(put, buffer))) put++;
        for (uint32_t half = (put + taken + 1) / 2; taken < half; taken++) {
            assert_int_equal(ring_take(ring, &kind, &body), RING_TAKEN);
            assert_int_equal(kind, taken);
            assert_true(bytes_equal(input_bytes(&body), numbered_bytes(taken, buffer)));
        }
    }
    arena_destroy(arena);
}

TEST(a_ring_notices_a_message_that_was_written_over) {
    Arena *arena = arena_create(&(Error){{0}});
    Ring *ring = ring_create(arena, LARGEST);
    Input body = arena_input(arena, LARGEST);
    uint32_t kind;
    assert_int_equal(ring_take(ring, &kind, &body), RING_EMPTY);
    assert_true(ring_put(ring, 1, bytes_of_text("a find")));
    *(char *)memmem(ring, LARGEST, "find", 4) = 'w';
    assert_int_equal(ring_take(ring, &kind, &body), RING_DAMAGED);
    arena_destroy(arena);
}

TEST(a_recorder_gives_back_only_inputs_that_are_whole) {
    Arena *arena = arena_create(&(Error){{0}});
    Recorder *recorder = recorder_create(arena, LARGEST);
    uint8_t buffer[LARGEST + COPY_SLACK];
    for (uint64_t run = 0; run < 5000; run++) {
        recorder_begin_run(recorder, numbered_bytes(run, buffer));
        Bytes past;
        uint64_t age = 0;
        for (; age < (run % 100 ? 1 : run) && recorder_past_input(recorder, age, &past); age++)
            assert_true(bytes_equal(past, numbered_bytes(run - age, buffer)));
        assert_true(age > 0 || run == 0);
    }
    arena_destroy(arena);
}

TEST(a_table_keeps_its_values_as_it_grows) {
    Arena *arena = arena_create(&(Error){{0}});
    Table table = {0};
    for (uint64_t i = 0; i < 50000; i++) table_put(&table, arena, mix(i, 0))->value = i;
    for (uint64_t i = 0; i < 50000; i++) assert_int_equal(table_find(&table, mix(i, 0))->value, i);
    assert_null(table_find(&table, mix(50000, 0)));
    assert_int_equal(table.count, 50000);
    arena_destroy(arena);
}

static void check_word(const char *word, const char *expected) {
    char text[64] = "";
    FILE *out = fmemopen(text, sizeof text, "w");
    text_print_word(out, word);
    fclose(out);
    assert_string_equal(text, expected);
}

TEST(text_stays_text) {
    char *escaped = text_escaped("caf\xc3\xa9 \033[2J \xff \xc2\x9b\n");
    assert_string_equal(escaped, "caf\xc3\xa9 \\x1b[2J \\xff \\xc2\\x9b\\x0a");
    free(escaped);
    check_word("a/b.c", "a/b.c");
    check_word("", "''");
    check_word("it's $(x)", "'it'\\''s $(x)'");
    check_word("a'\n", "$'a\\'\\x0a'");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(replacing_a_part_keeps_the_rest_and_the_capacity),
        cmocka_unit_test(a_ring_delivers_in_order_through_many_wraps),
        cmocka_unit_test(a_ring_notices_a_message_that_was_written_over),
        cmocka_unit_test(a_recorder_gives_back_only_inputs_that_are_whole),
        cmocka_unit_test(a_table_keeps_its_values_as_it_grows),
        cmocka_unit_test(text_stays_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
