#include <stdlib.h>
#include <string.h>

#include "fuzzer/engine/mutate/encoding.h"
#include "fuzzer/engine/mutate/mutator.h"
#include "tests/fuzzer/engine.h"

enum { LARGEST = 100, GUARD = 0xa5 };

static Mutator *make_mutator(Arena *arena) {
    Corpus *corpus = make_evaluator(arena, settings_default())->corpus;
    TokenList *dictionary = ARENA_NEW(arena, TokenList, 1);
    corpus_add(corpus, bytes_of_text("width=640, height=480"), (Outcome){0}, (Novelty){0}, NULL);
    ARRAY_PUSH(arena, dictionary, bytes_of_text("depth"));

    Mutator *mutator = mutator_create(arena, corpus, dictionary);
    Vocabulary *vocabulary = &mutator->vocabulary;
    vocabulary->strings = *dictionary;
    vocabulary->learned[vocabulary->learned_count++] = (Token){2, true, {0x80, 0x02}};
    return mutator;
}

static void check_mutation(Mutation *mutation, Mutator *mutator, size_t least_changes) {
    Rng rng = rng_from_seed(3);
    size_t changes = 0;
    for (int round = 0; round < 5000; round++) {
        uint8_t before[LARGEST], buffer[LARGEST + 2];
        Input input = {buffer + 1, 0, 1 + rng_log_below(&rng, LARGEST)};
        size_t size = input.size = rng_below(&rng, input.capacity + 1);
        memset(buffer, GUARD, sizeof buffer);
        for (size_t i = 0; i < size; i++)
            before[i] = input.data[i] = "0640 ab\x80''(),=\n{"[rng_below(&rng, 16)];

        bool applied = mutation(&(Edit){&input, rng_below(&rng, size + 1), &rng,
                                        &mutator->vocabulary, mutator->corpus, &mutator->syntax});
        bool changed = !bytes_equal(input_bytes(&input), (Bytes){before, size});
        assert_true(applied || !changed);
        assert_true(input.size <= input.capacity);
        assert_true(buffer[0] == GUARD && input.data[input.capacity] == GUARD);
        changes += changed;
    }
    assert_true(changes > least_changes);
}

TEST(every_mutation_changes_inputs_and_stays_within_them) {
    Arena *arena = arena_create(&(Error){{0}});
    Mutator *mutator = make_mutator(arena);
    size_t least_changes = 1000;
#define CHECK(name, ...) check_mutation(name, mutator, least_changes);
    BYTE_MUTATIONS(CHECK)
    least_changes = 200; /* these need a structure, which random bytes often lack */
#define CHECK_ON_DATA(name, weight, ...)                                                           \
    if (weight) check_mutation(name, mutator, least_changes);
    TEXT_MUTATIONS(CHECK_ON_DATA)

    least_changes = 20;
    ((Policy *)mutator->corpus->policy)->is_source = true;
    mutator_list_words(mutator);
    Bytes donor = bytes_of_text("a=0\nb(a,{a})");
    corpus_add((Corpus *)mutator->corpus, donor, (Outcome){0}, (Novelty){0}, NULL);
    Lexeme variable;
    lexeme_read(&variable, donor, 0);
    lexicon_add(&mutator->syntax.language.lexicon, &variable, donor)->harmless_renamings = 1;
    TEXT_MUTATIONS(CHECK)
    arena_destroy(arena);
}

TEST(mutants_grow_gradually_to_the_limit) {
    Arena *arena = arena_create(&(Error){{0}});
    Mutator *mutator = make_mutator(arena);
    Input mutant = arena_input(arena, 4096);
    Rng rng = rng_from_seed(4);
    size_t longest = 0;
    for (int count = 1; count <= 100000; count++) {
        mutate(mutator, mutator->corpus->entries.items[0], &mutant, &rng);
        longest = MAX(longest, mutant.size);
        if (count == 1000) assert_in_range(longest, 30, 64);
    }
    assert_int_equal(longest, 4096);
    arena_destroy(arena);
}

TEST(weights_follow_wins_but_drop_no_option) {
    Weights weights;
    Rng rng = rng_from_seed(5);
    weights_init(&weights, (double[]){1, 1, 1, 1, 0}, 5);
    size_t counts[5] = {0};
    for (int count = 1; count <= 20000; count++) {
        unsigned option = weights_choose(&weights, rng_next(&rng));
        weights_use(&weights, option);
        if (option == 2 && rng_one_in(&rng, 20)) weights_reward(&weights, 1U << option, 1);
        if (count % 1000 == 0) weights_review(&weights);
        counts[option] += count > 10000;
    }
    assert_true(counts[2] > 5000 && counts[0] > 1000 && counts[4] == 0);
}

static void check_spelling(uint64_t value, unsigned width, Encoding encoding, const char *text) {
    Spelling spelling = spell_number(value, width, encoding);
    assert_true(bytes_equal(spelling_bytes(&spelling), bytes_of_text(text)));
}

TEST(numbers_are_spelled_in_every_encoding) {
    check_spelling(0x414243, 3, LITTLE_END, "CBA");
    check_spelling(0x414243, 3, BIG_END, "ABC");
    check_spelling(0xfffffffe, 4, DECIMAL, "-2");
    check_spelling(0xfe, 1, DECIMAL, "254");
    check_spelling(1ULL << 63, 8, DECIMAL, "-9223372036854775808");
    check_spelling(0xbeef, 4, HEXADECIMAL, "beef");
    assert_int_equal(number_width(0x100, 8), 2);
    assert_int_equal(number_width(0xffffff80, 4), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_mutation_changes_inputs_and_stays_within_them),
        cmocka_unit_test(mutants_grow_gradually_to_the_limit),
        cmocka_unit_test(weights_follow_wins_but_drop_no_option),
        cmocka_unit_test(numbers_are_spelled_in_every_encoding),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
