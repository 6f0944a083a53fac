#include "tests/fuzzer/engine.h"

static Classifier *make_classifier(Arena *arena, InputKind input) {
    Settings settings = settings_default();
    settings.input = input;
    return &make_evaluator(arena, settings)->feedback->classifier;
}

/* Shows steps from each of these pcs to the next, by this many different opcodes. */
static InputKind see_steps(Classifier *classifier, uint64_t first, uint64_t end, uint32_t opcodes) {
    for (uint64_t pc = first; pc < end; pc++)
        for (uint32_t opcode = 0; opcode < opcodes; opcode++)
            classifier_see_step(
                classifier, &(Mark){.pc = pc + 1, .previous_pc = pc, .previous_opcode = opcode});
    classifier_review(classifier, false);
    return classifier->policy.input;
}

static bool see_runs(Classifier *classifier, int runs, uint64_t comparisons_per_step) {
    Run run = {.steps = 100, .comparisons = 100 * comparisons_per_step + 1, .guest_comparisons = 1};
    while (runs--) {
        classifier_see_logged_run(classifier, &run);
        classifier_review(classifier, false);
    }
    return classifier->policy.guest_comparisons_only;
}

ENGINE_TEST(many_opcodes_at_each_pc_make_a_program_until_more_pcs_say_otherwise) {
    Classifier *classifier = make_classifier(arena, INPUT_AUTO);
    assert_int_equal(see_steps(classifier, 0, 4, 8), INPUT_DATA);
    assert_int_equal(see_steps(classifier, 0, 20, 8), INPUT_PROGRAM);
    assert_int_equal(see_steps(classifier, 20, 60, 1), INPUT_PROGRAM);
    assert_int_equal(see_steps(classifier, 60, 600, 1), INPUT_DATA);
}

static bool is_source_after_finds(Classifier *classifier, bool are_text) {
    for (int find = 0; find < 20; find++) classifier_see_find(classifier, are_text);
    classifier_review(classifier, false);
    return classifier->policy.is_source;
}

ENGINE_TEST(text_that_ends_in_errors_is_source_until_a_fixed_guest_shows) {
    Classifier *classifier = make_classifier(arena, INPUT_AUTO);
    assert_false(is_source_after_finds(classifier, true));
    assert_int_equal(classifier_guess_from_samples(classifier, 1000), INPUT_DATA);
    classifier_see_error(classifier);
    assert_int_equal(classifier_guess_from_samples(classifier, 1000), INPUT_PROGRAM);
    assert_false(is_source_after_finds(classifier, false));
    assert_int_equal(classifier->policy.input, INPUT_DATA);
    assert_true(is_source_after_finds(classifier, true));
    assert_int_equal(see_steps(classifier, 0, 1, 1), INPUT_DATA);
}

ENGINE_TEST(the_user_overrides_the_guess) {
    assert_int_equal(see_steps(make_classifier(arena, INPUT_DATA), 0, 20, 8), INPUT_DATA);
    Classifier *classifier = make_classifier(arena, INPUT_PROGRAM);
    assert_int_equal(see_steps(classifier, 0, 20, 1), INPUT_PROGRAM);
    assert_false(see_runs(classifier, 100, 50));
}

ENGINE_TEST(a_heavy_host_takes_many_runs_to_guess_and_to_revise) {
    Classifier *classifier = make_classifier(arena, INPUT_AUTO);
    assert_false(see_runs(classifier, 1, 1000));
    assert_true(see_runs(classifier, 50, 10));
    assert_true(see_runs(classifier, 10, 1));
    assert_false(see_runs(classifier, 1000, 1));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(many_opcodes_at_each_pc_make_a_program_until_more_pcs_say_otherwise),
        cmocka_unit_test(text_that_ends_in_errors_is_source_until_a_fixed_guest_shows),
        cmocka_unit_test(the_user_overrides_the_guess),
        cmocka_unit_test(a_heavy_host_takes_many_runs_to_guess_and_to_revise),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
