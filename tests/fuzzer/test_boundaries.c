#include <stdlib.h>
#include <string.h>

#include "fuzzer/base/rng.h"
#include "fuzzer/engine/syntax/boundaries.h"
#include "fuzzer/engine/syntax/definitions.h"
#include "tests/fuzzer/unit.h"

/* The statement begins at `^`, and each digit marks an end, by the order in which it is tried. */
static void check_ends(const char *marked) {
    uint8_t text[256];
    size_t size = 0, begin = 0, expected[MOST_STATEMENT_ENDS] = {0}, count = 0;
    for (; *marked; marked++) {
        if (*marked == '^')
            begin = size;
        else if (*marked >= '1' && *marked <= '8')
            expected[*marked - '1'] = size, count++;
        else
            text[size++] = *marked;
    }
    StatementEnds ends = boundary_ends((Bytes){text, size}, begin, sizeof text);
    assert_int_equal(ends.count, count);
    for (size_t i = 0; i < count; i++) assert_int_equal(ends.at[i], expected[i]);
}

TEST(ends_follow_brackets_indentation_and_terminators) {
    check_ends("^a = f(b,\nc)1\nd2\n");
    check_ends("^if a then\n  b; c\n\n  d1\nend2\n");
    check_ends("  ^a1\nend\nb\n");
    check_ends("t {\n  ^DELETE FROM t2\n  WHERE a;1\n} {}\nb\n");
    check_ends("t {^a {b}1} {c}\n");
    check_ends("^a1\n\nb;2\n");
    check_ends("run \"^a\n  b1\" c\n");
    check_ends("run \"a; ^b1\"2\n");
}

TEST(comments_do_not_hide_an_end) {
    check_ends("^do -- don't\n  a -- can't1\nend2");
    check_ends("^do -- :-(\n  a1\nend2");
    check_ends("^f {\n  a # b)\n}1");
}

static size_t random_text(uint8_t *text, size_t room, Rng *rng) {
    static const char alphabet[] = "ab ab  \n\n\t;,(){}[]\"'`\\#1\r";
    size_t size = rng_log_below(rng, room);
    for (size_t i = 0; i < size; i++)
        text[i] = rng_one_in(rng, 50) ? rng_next(rng) : alphabet[rng_below(rng, sizeof alphabet)];
    return size;
}

TEST(a_walk_of_any_bytes_moves_on_and_stays_within_the_text) {
    Rng rng = rng_from_seed(1);
    uint8_t buffer[3000];
    for (int trial = 0; trial < 2000; trial++) {
        size_t size = random_text(buffer, sizeof buffer, &rng), longest = rng_log_below(&rng, 500);
        Bytes text = {memcpy(malloc(size + !size), buffer, size), size};
        for (size_t begin = boundary_start(text, 0), next; begin < size; begin = next) {
            StatementEnds ends = boundary_ends(text, begin, longest);
            for (size_t i = 0; i < ends.count; i++) {
                assert_in_range(ends.at[i], begin + 1, MIN(size, begin + longest));
                for (size_t j = 0; j < i; j++) assert_int_not_equal(ends.at[i], ends.at[j]);
            }
            next = boundary_next_start(text, begin);
            assert_in_range(next, begin + 1, size);
        }
        free((void *)text.data);
    }
}

/* Each line of the text is two one-letter names. */
TEST(proposed_needs_are_in_order_and_fit_their_room) {
    enum { LINES = 200, LINE = 4 };
    Arena *arena = arena_create(&(Error){{0}});
    Definitions *definitions = definitions_create(arena);
    Input program = arena_input(arena, 4096);
    Rng rng = rng_from_seed(1);
    uint8_t text[LINES * LINE];
    size_t proposed = 0;
    for (int trial = 0; trial < 50; trial++) {
        definitions_start(definitions, BYTES_OF(text));
        for (uint32_t line = 0, at = 0; line < LINES; line++, at += LINE) {
            uint8_t words[LINE] = {'a' + rng_below(&rng, 9), ' ', 'a' + rng_below(&rng, 9), '\n'};
            memcpy(text + at, words, LINE);
            Span span = {at, at + LINE - 1};
            size_t room = rng_below(&rng, 300);
            Needs needs = definitions_propose(definitions, span, rng_below(&rng, REACHES), room);
            for (size_t i = 0; i < needs.count; i++)
                assert_in_range(needs.items[i], i ? needs.items[i - 1] + 1 : 0, line - 1);
            definitions_write(definitions, &needs, span, true, &program);
            assert_in_range(program.size, LINE, room + LINE);
            uint64_t names[] = {definitions_key((Bytes){words, 1}),
                                definitions_key((Bytes){words + 2, 1})};
            definitions_add(definitions, span, &needs, names, 2, rng_one_in(&rng, 8));
            proposed += needs.count;
        }
    }
    assert_true(proposed > (size_t)50 * LINES);
    arena_destroy(arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ends_follow_brackets_indentation_and_terminators),
        cmocka_unit_test(comments_do_not_hide_an_end),
        cmocka_unit_test(a_walk_of_any_bytes_moves_on_and_stays_within_the_text),
        cmocka_unit_test(proposed_needs_are_in_order_and_fit_their_room),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
