/* Properties of the dictionary's line parser, over random lines from a fixed seed. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "fuzzer/base/rng.h"
#include "fuzzer/campaign/storage/dictionary.h"
#include "tests/fuzzer/unit.h"

enum { ROUNDS = 20000, LONGEST = 24 };

#define PICK(rng, array) (array)[rng_below(rng, COUNT_OF(array))]

static int spell(char *at, uint8_t byte, Rng *rng) {
    bool is_special = byte == '"' || byte == '\\';
    switch (rng_below(rng, 3)) {
    case 0: return sprintf(at, "\\x%02X", byte);
    case 1: return sprintf(at, "\\%03o", byte);
    default: return sprintf(at, is_special ? "\\%c" : "%c", byte);
    }
}

TEST(any_spelling_of_a_token_gives_it_back) {
    static const char *const heads[] = {"", "\t", "kw=", "a-b@12 = ", "kw ", "_k@1\t", "kw: "};
    static const char *const tails[] = {"", " ", "#note", " # a \"quoted\" note"};
    Rng rng = rng_from_seed(1);
    for (int round = 0; round < ROUNDS; round++) {
        uint8_t meant[LONGEST], parsed[LONGEST];
        char line[8 * LONGEST], *end = line;
        size_t size = 1 + rng_below(&rng, LONGEST);
        end += sprintf(end, "%s\"", PICK(&rng, heads));
        for (size_t i = 0; i < size; i++) end += spell(end, meant[i] = rng_below(&rng, 256), &rng);
        end += sprintf(end, "\"%s", PICK(&rng, tails));

        Input token = {parsed, 0, sizeof parsed};
        assert_null(dictionary_parse_line((Bytes){(uint8_t *)line, end - line}, &token));
        assert_true(bytes_equal(input_bytes(&token), (Bytes){meant, size}));
    }
}

/* The line is on the heap at its exact size, so that a sanitized build sees a step past it. */
TEST(any_line_stays_within_its_bounds) {
    static const char alphabet[] = "\"\"\"\\\\x07f =#";
    Rng rng = rng_from_seed(2);
    for (int round = 0; round < ROUNDS; round++) {
        size_t size = 1 + rng_below(&rng, LONGEST);
        uint8_t *line = malloc(size), parsed[4];
        for (size_t i = 0; i < size; i++) line[i] = PICK(&rng, alphabet);
        Input token = {parsed, 0, sizeof parsed};
        const char *problem = dictionary_parse_line((Bytes){line, size}, &token);
        assert_in_range(token.size, 0, sizeof parsed);
        if (!problem && token.size) assert_in_range(size, token.size + 2, LONGEST);
        free(line);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_spelling_of_a_token_gives_it_back),
        cmocka_unit_test(any_line_stays_within_its_bounds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
