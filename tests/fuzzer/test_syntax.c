#include <stdlib.h>
#include <string.h>

#include "fuzzer/engine/mutate/mutator.h"
#include "tests/fuzzer/engine.h"

static void check_phrase(PhraseChoice *choose, const char *text, char at, const char *expected) {
    Outline outline;
    Rng rng = rng_from_seed(1);
    outline_text(&outline, bytes_of_text(text), strchr(text, at) - text, DATA_LEAD);
    Bytes phrase = phrase_text(choose(&outline, outline.focus, &rng));
    assert_true(bytes_equal(phrase, bytes_of_text(expected)));
}

TEST(phrases_follow_lexemes_and_separators) {
    check_phrase(one_lexeme, "a = 1.5e3 + b", '5', "1.5e3");
    check_phrase(one_lexeme, "f('it\\'s ), x', y)", 'x', "'it\\'s ), x'");
    check_phrase(one_lexeme, "don't <= x", '<', "<=");
    check_phrase(element, "f(a, b + g(c, d), e)", 'b', "b + g(c, d)");
    check_phrase(element, "f(a, b + g(c, d), e)", 'c', "c");
    check_phrase(element, "x = [1,\n2] * y; z", 'y', "x = [1,\n2] * y");
    check_phrase(list_item, "f(a, g(b, c), d)", 'g', ", g(b, c)");
    check_phrase(list_item, "f(a, b)", 'a', "a,");
    check_phrase(one_statement, "a(1); b(2; 3); c", 'b', "b(2; 3);");
    check_phrase(extension, "a * f(b) - c", '*', "* f(b)");
}

static bool parts_no_brackets(Phrase phrase) {
    for (size_t i = phrase.first; i < phrase.end; i++) {
        size_t partner = phrase_lexeme(phrase, i)->partner;
        if (partner < phrase.first || partner >= phrase.end) return false;
    }
    return true;
}

TEST(phrases_of_any_bytes_are_balanced_and_within_the_text) {
    static PhraseChoice *const choices[] = {
        nothing,      one_lexeme,  some_lexemes,    element,    element_end,
        element_tail, statements,  statement_start, operand,    one_statement,
        list_item,    clause_body, clause,          clause_end, extension};
    static const char alphabet[] = "(){}[]'\"\\,;\n +a1\xff";
    Rng rng = rng_from_seed(2);
    for (int round = 0; round < 20000; round++) {
        size_t size = rng_log_below(&rng, 3000), letters = 1 + rng_below(&rng, sizeof alphabet);
        uint8_t *text = malloc(size + !size);
        for (size_t i = 0; i < size; i++) text[i] = alphabet[rng_below(&rng, letters)];
        Outline outline;
        outline_text(&outline, (Bytes){text, size}, rng_below(&rng, size + 1), PROGRAM_LEAD);
        for (size_t i = 1; i <= outline.count; i++)
            outline.lexemes[i].is_keyword =
                outline.lexemes[i].kind == LEXEME_WORD && rng_one_in(&rng, 2);
        assert_in_range(outline.focus, 1, outline.count + 1);
        Phrase phrase = choices[round % COUNT_OF(choices)](
            &outline, 1 + rng_below(&rng, outline.count + 1), &rng);
        Span span = phrase_span(phrase);
        assert_true(span.begin <= span.end && span.end <= size);
        assert_true(parts_no_brackets(phrase));
        free(text);
    }
}

/* A language that the mutator has never heard of:
 *   block = { "given" value "go" block "stop" | "put" NAME "<-" value, each ended by a line }
 *   value = ( NAME | NUMBER | "(" value ")" ) [ "+" value ] */
static bool take(const char **text, const char *word) {
    const char *at = *text + strspn(*text, " ");
    size_t size = strlen(word);
    if (strncmp(at, word, size) != 0 || (is_word_byte(*word) && is_word_byte(at[size])))
        return false;
    *text = at + size;
    return true;
}

static bool take_name(const char **text, bool or_number) {
    const char *at = *text + strspn(*text, " "), *end = at;
    if (take(&end, "given") || take(&end, "go") || take(&end, "stop") || take(&end, "put"))
        return false;
    while (is_word_byte(*end)) end++;
    *text = end;
    return end > at && (or_number || *at > '9');
}

static bool take_value(const char **text) {
    bool operand = take(text, "(") ? take_value(text) && take(text, ")") : take_name(text, true);
    return operand && (!take(text, "+") || take_value(text));
}

static bool take_block(const char **text) {
    for (bool good = true; good; good = good && take(text, "\n")) {
        if (take(text, "given"))
            good = take_value(text) && take(text, "go") && take_block(text) && take(text, "stop");
        else if (take(text, "put"))
            good = take_name(text, false) && take(text, "<-") && take_value(text);
        else if ((*text)[strspn(*text, " ")] != '\n')
            return true;
    }
    return false;
}

static bool parses(Input *input) {
    const char *text = (const char *)input->data;
    input->data[input->size] = '\0';
    return take_block(&text) && text == (const char *)input->data + input->size;
}

/* Of the last thousand mutants. */
static size_t count_survivors(bool learns) {
    Arena *arena = arena_create(&(Error){{0}});
    Corpus *corpus = make_evaluator(arena, settings_default())->corpus;
    const Entry *parent = corpus_add(
        corpus,
        bytes_of_text("put a <- 1\ngiven (a + 2) go\nput b <- a + (b + 30)\nstop\nput c <- b\n"),
        (Outcome){0}, (Novelty){0}, NULL);
    Mutator *mutator = mutator_create(arena, corpus, &(TokenList){0});
    Input mutant = arena_input(arena, 256);
    Rng rng = rng_from_seed(3);
    size_t survivors = 0;
    mutator_begin_turn(mutator, parent);
    for (int left = 20000; left > 0; left--) {
        mutate(mutator, parent, &mutant, &rng);
        bool survived = parses(&mutant);
        RunView run = {.verdict = survived ? VERDICT_ACCEPTED : VERDICT_REJECTED};
        if (learns) mutator_learn_ending(mutator, parent, &run);
        survivors += survived && left <= 1000;
    }
    arena_destroy(arena);
    return survivors;
}

TEST(rejections_teach_the_mutator_a_language) {
    assert_in_range(count_survivors(false), 0, 200);
    assert_in_range(count_survivors(true), 600, 1000);
}

static Language *language_with_variables(Arena *arena, const char *variables) {
    static const Policy policy = {.is_source = true};
    Language *language = ARENA_NEW(arena, Language, 1);
    language->policy = &policy;
    language->lexicon.arena = arena;
    FOR_EACH_LEXEME (lexeme, bytes_of_text(variables))
        lexicon_add(&language->lexicon, &lexeme, bytes_of_text(variables))->harmless_renamings = 1;
    return language;
}

TEST(a_variable_is_bound_to_an_earlier_one_of_its_type) {
    Arena *arena = arena_create(&(Error){{0}});
    const Language *language = language_with_variables(arena, "n list text later other");
    Outline input, donor;
    language_outline(language, &input,
                     bytes_of_text("n = 1; list = [2]; text = 'a'; ?; later = [3]"), 0);
    language_outline(language, &donor, bytes_of_text("other = [4, 5]"), 0);
    Phrase place = {&input, 15, 16};
    assert_true(bytes_equal(phrase_text(place), bytes_of_text("?")));
    for (uint64_t salt = 1; salt < 100; salt++) {
        const Lexeme *bound = names_bind(place, &donor.lexemes[1], salt);
        assert_true(bytes_equal(lexeme_text(bound, input.text), bytes_of_text("list")));
    }
    assert_null(names_bind((Phrase){&input, 1, 2}, &donor.lexemes[1], 1));
    arena_destroy(arena);
}

/* How many of 300 tries of the mutation give this text, beside one other program. */
static size_t count_results(Mutation *mutation, const char *text, const char *other,
                            const char *wanted) {
    Arena *arena = arena_create(&(Error){{0}});
    Corpus *corpus = make_evaluator(arena, settings_default())->corpus;
    ((Policy *)corpus->policy)->is_source = true;
    corpus_add(corpus, bytes_of_text(other), (Outcome){0}, (Novelty){0}, NULL);
    Mutator *mutator = mutator_create(arena, corpus, &(TokenList){0});
    mutator->syntax.language = *language_with_variables(arena, "mine theirs");
    Input input = arena_input(arena, 256);
    Rng rng = rng_from_seed(4);
    size_t count = 0;
    for (int round = 0; round < 300; round++) {
        input_assign(&input, bytes_of_text(text));
        mutation(
            &(Edit){&input, input.size - 2, &rng, &mutator->vocabulary, corpus, &mutator->syntax});
        count += bytes_equal(input_bytes(&input), bytes_of_text(wanted));
    }
    arena_destroy(arena);
    return count;
}

TEST(values_flow_from_one_program_into_another) {
    const char *text = "mine = 1\nf(mine, 2)", *other = "theirs = 3\ng(theirs)";
    assert_true(
        count_results(fuse_programs, text, other, "mine = 1\ntheirs = 3\nf(mine, g(theirs))"));
    assert_true(count_results(replace_operand, text, other, "mine = 1\nf(mine, g(mine))"));
    assert_false(count_results(replace_operand, text, other, "mine = 1\nf(mine, g(theirs))"));
    assert_true(count_results(wrap_operand, text, other, "mine = 1\nf(mine, g(2))"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(phrases_follow_lexemes_and_separators),
        cmocka_unit_test(phrases_of_any_bytes_are_balanced_and_within_the_text),
        cmocka_unit_test(rejections_teach_the_mutator_a_language),
        cmocka_unit_test(values_flow_from_one_program_into_another),
        cmocka_unit_test(a_variable_is_bound_to_an_earlier_one_of_its_type),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
