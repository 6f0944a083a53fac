#include <math.h>

#include "fuzzer/base/rng.h"
#include "fuzzer/campaign/findings/text_cuts.h"
#include "tests/fuzzer/engine.h"

/* Stands in for a target: only the listed texts show the bug. */
static TextVerdict is_listed(void *context, Bytes text) {
    for (const char *const *listed = context; *listed; listed++)
        if (bytes_equal(text, bytes_of_text(*listed))) return TEXT_SHOWS_BUG;
    return TEXT_LOSES_BUG;
}

static Input input_of(Arena *arena, Bytes text) {
    Input input = arena_input(arena, text.size);
    input_assign(&input, text);
    return input;
}

static void check_one_step(Arena *arena, const char *from, const char *to) {
    Input best = input_of(arena, bytes_of_text(from));
    shorten_text(arena, &best, is_listed, (const char *[]){to, NULL}, INFINITY);
    best.data[best.size] = 0;
    assert_string_equal((char *)best.data, to);
}

ENGINE_TEST(each_kind_of_cut_is_made_in_one_step) {
    check_one_step(arena, "a()\nif x then\n  b()\nend\nc()", "a()\nc()");
    check_one_step(arena, "f(a, g(b, c), d)", "f(a, d)");
    check_one_step(arena, "f(a, g(b, c))", "f(a)");
    check_one_step(arena, "x = {\n  1,\n  2\n}", "x = {}");
    check_one_step(arena, "return(a)or b", "return or b");
    check_one_step(arena, "  a  =  1\n\n\n  b()", "a = 1\nb()");
    check_one_step(arena, "a = 1 total = total + a", "a = 1 b = b + a");
}

ENGINE_TEST(a_construct_gives_way_to_what_it_holds) {
    check_one_step(arena, "x = f(a + b, 2) * 3", "x = a + b* 3");
    check_one_step(arena, "while x > 0 do f(x) end g()", "f(x) g()");
    check_one_step(arena, "pcall(function() f(x) end)", "f(x) ");
    check_one_step(arena, "for (i = 0; i < 9; i++) {f(i)}", "f(i)");
    check_one_step(arena, "try {f()} catch (e) {}\ng()", "f()\ng()");
}

TEST(a_cut_of_bytes_joins_no_lines_and_no_words) {
    Bytes text = bytes_of_text("ab  cd\nef ( g");
    assert_true(cut_keeps_layout(text, (Span){2, 3}));
    assert_false(cut_keeps_layout(text, (Span){2, 4}));
    assert_false(cut_keeps_layout(text, (Span){5, 8}));
    assert_true(cut_keeps_layout(text, (Span){11, 12}));
}

typedef struct {
    Rng rng;
    Input last_shown;
    size_t runs, most_runs;
} Trial;

static TextVerdict needs_one_line(void *context, Bytes text) {
    Trial *trial = context;
    if (trial->runs++ >= trial->most_runs) return TEXT_OUT_OF_TIME;
    return bytes_find(text, 0, bytes_of_text("bug(1)")) != SIZE_MAX ? TEXT_SHOWS_BUG
                                                                    : TEXT_LOSES_BUG;
}

ENGINE_TEST(large_cuts_come_first) {
    enum { LINES = 1000 };
    Input best = arena_input(arena, (size_t)16 * LINES);
    for (int line = 0; line < LINES; line++)
        input_replace(&best, best.size, 0,
                      bytes_of_text(line == 617 ? "bug(1)\n" : "x = f(y, 2)\n"));
    Trial trial = {.most_runs = 30};
    shorten_text(arena, &best, needs_one_line, &trial, INFINITY);
    assert_in_range(best.size, 6, 7);
    assert_in_range(trial.runs, 1, trial.most_runs + 1);
}

static TextVerdict judge_at_random(void *context, Bytes text) {
    Trial *trial = context;
    assert_true(text.size < trial->last_shown.size);
    if (!rng_one_in(&trial->rng, 40)) return TEXT_LOSES_BUG;
    input_assign(&trial->last_shown, text);
    return TEXT_SHOWS_BUG;
}

ENGINE_TEST(any_bytes_end_as_the_last_text_that_showed_the_bug) {
    static const char alphabet[] = "ab (),\n{};'[]\"\\+1\xff";
    Trial trial = {.rng = rng_from_seed(1)};
    for (int round = 0; round < 2000; round++) {
        Input best = arena_input(arena, rng_below(&trial.rng, 120));
        size_t letters = 1 + rng_below(&trial.rng, sizeof alphabet);
        while (best.size < best.capacity)
            best.data[best.size++] = alphabet[rng_below(&trial.rng, letters)];
        trial.last_shown = input_of(arena, input_bytes(&best));
        shorten_text(arena, &best, judge_at_random, &trial, INFINITY);
        assert_true(bytes_equal(input_bytes(&best), input_bytes(&trial.last_shown)));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_kind_of_cut_is_made_in_one_step),
        cmocka_unit_test(a_construct_gives_way_to_what_it_holds),
        cmocka_unit_test(a_cut_of_bytes_joins_no_lines_and_no_words),
        cmocka_unit_test(large_cuts_come_first),
        cmocka_unit_test(any_bytes_end_as_the_last_text_that_showed_the_bug),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
