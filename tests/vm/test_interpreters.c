/* The interpreters for verified code against the checking one. */
#include "tests/vm/support.h"
#include "vm/verified.h"
#include "vm/verify.h"

static Machine *checking, *verified;

static void assert_same_result(RunResult expected, RunResult actual) {
    assert_int_equal(actual.status, expected.status);
    assert_int_equal(actual.pc, expected.pc);
    assert_int_equal(actual.gas_used, expected.gas_used);
    assert_int_equal(actual.height, expected.height);
    assert_memory_equal(actual.stack, expected.stack, expected.height * sizeof(Word));
    assert_int_equal(actual.writes->count, expected.writes->count);
    for (uint32_t i = 0; i < expected.writes->count; i++)
        assert_memory_equal(&actual.writes->slots[i], &expected.writes->slots[i],
                            offsetof(Slot, next));
}

/* The status on which they agree, or RUN_REJECTED. */
static RunStatus run_everywhere(const Run *run) {
    RunResult expected = machine_run(checking, run);
    assert_same_result(expected, verified_run_once(verified, run));

    uint32_t depth;
    if (!verify(run->program, run->argument_count, &depth, NULL)) return RUN_REJECTED;
    Plan plan = {0};
    assert_true(plan_build(&plan, run->program, depth));
    assert_same_result(expected, verified_run_switch(verified, run, &plan));
    assert_same_result(expected, verified_run_threaded(verified, run, &plan));
    plan_free(&plan);
    return expected.status;
}

TEST(they_agree_on_random_programs) {
    Random random = {{5}};
    Program program = {0};
    Storage storage = {0};
    assert_true(storage_put(&storage, word_from(1), word_from(9)));
    int endings[RUN_OUT_OF_MEMORY + 1] = {0};
    for (int i = 0; i < 50000; i++) {
        Word arguments[] = {word_from(random_below(&random, 2)), random_word(&random)};
        Run run = {&program, arguments, random_below(&random, 3), &storage,
                   .gas = random_below(&random, 60)};
        random_program(&random, run.argument_count, &program);
        endings[run_everywhere(&run)]++;
    }
    /* Else they might agree only because nothing happens. */
    for (int status = RUN_OK; status <= RUN_ASSERTION_FAILED; status++)
        assert_true(endings[status] > 10);
    storage_free(&storage);
    program_free(&program);
}

/* Each limit stops the run at another place, the middle of a pair included. */
static void assert_agreement_at_any_gas(const char *text) {
    Program program = from_assembly(text);
    Run run = {.program = &program};
    while (run_everywhere(&run) == RUN_OUT_OF_GAS) run.gas++;
    assert_int_equal(run_everywhere(&run), RUN_OK);
    program_free(&program);
}

TEST(each_pair_is_its_two_instructions) {
    assert_agreement_at_any_gas("PUSH 6\nPUSH 3\nADD\nPUSH 2\nSUB\nPUSH 5\nAND");
    assert_agreement_at_any_gas("PUSH 2\ntop:\nDUP\nJZ end\nPUSH 1\nSUB\nJMP top\nend:");
    assert_agreement_at_any_gas("PUSH 1\nDUP\nEQ\nJZ end\nPUSH 1\nDUP\nLT\nJZ end\nREVERT\nend:");
}

TEST(a_jump_may_land_inside_a_pair) {
    assert_agreement_at_any_gas("PUSH 1\nPUSH 2\nJMP inside\nPUSH 3\ninside:\nADD");
}

TEST(no_pair_spans_two_functions) {
    assert_agreement_at_any_gas("PUSH 1\nPUSH 2\n.func f 2 1\nADD\nRET");
}

TEST(neighbours_are_fused) {
    Program program = from_assembly("PUSH 1\nPUSH 2\nADD");
    Plan plan = {0};
    assert_true(plan_build(&plan, &program, 2));
    const uint8_t expected[] = {HANDLER_PUSH, HANDLER_PUSH_ADD, HANDLER_ADD};
    assert_memory_equal(plan.handlers, expected, sizeof expected);
    plan_free(&plan);
    program_free(&program);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(they_agree_on_random_programs),
        cmocka_unit_test(each_pair_is_its_two_instructions),
        cmocka_unit_test(a_jump_may_land_inside_a_pair),
        cmocka_unit_test(no_pair_spans_two_functions),
        cmocka_unit_test(neighbours_are_fused),
    };
    checking = machine_new();
    verified = machine_new();
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    machine_free(checking);
    machine_free(verified);
    return failures;
}
