#include <stdlib.h>

#include "tests/vm/recorder.h"
#include "tests/vm/support.h"
#include "vm/harness/harness.h"

static void feed_as(const char *text, Recording setup) {
    recording.fault = NULL; /* the assembler has fault points too */
    Program program = from_assembly(text);
    Buffer binary = to_bytecode(&program);
    recording = setup;
    LLVMFuzzerTestOneInput((uint8_t *)binary.bytes, binary.size);
    free(binary.bytes);
    program_free(&program);
}

static void feed(const char *text, unsigned step_budget) {
    feed_as(text, (Recording){.step_budget = step_budget});
}

TEST(each_step_is_reported) {
    feed("PUSH 2\nDUP\nADD", 0);
    assert_int_equal(recording.steps, 3);
    assert_int_equal(recording.pc, 2);
    assert_int_equal(recording.opcode, OP_ADD);
    assert_int_equal(recording.height, 3);
    assert_int_equal(recording.rejections, 0);
    assert_int_equal(recording.errors, 0);
}

TEST(what_the_reader_or_verifier_refuses_is_rejected_unrun) {
    feed("DROP\nDROP", 0);
    LLVMFuzzerTestOneInput((const uint8_t *)"junk", 4);
    assert_int_equal(recording.rejections, 2);
    assert_int_equal(recording.steps, 0);
}

TEST(a_failing_guest_is_no_finding) {
    feed("PUSH 0\nASSERT", 0);
    assert_int_equal(recording.opcode, OP_ASSERT);
    assert_int_equal(recording.errors, 1);
    assert_int_equal(recording.findings, 0);
}

TEST(narrow_comparisons_are_reported_as_numbers) {
    feed("PUSH 9\nLT", 0);
    assert_int_equal(recording.compared[0], 7);
    assert_int_equal(recording.compared[1], 9);
}

TEST(wide_comparisons_are_reported_big_endian) {
    feed("PUSH 0xab0000000000000000\nEQ", 0);
    assert_int_equal(recording.compared_bytes[0][WORD_BYTES - 1], 7);
    assert_int_equal(recording.compared_bytes[1][WORD_BYTES - 9], 0xab);
}

TEST(gas_or_the_step_budget_ends_a_loop) {
    feed("JMP 0", 0);
    assert_int_equal(recording.steps, BYTECODE_HARNESS_GAS);
    feed("JMP 0", 50);
    assert_int_equal(recording.steps, 50);
}

/* An oracle that fails aborts the test. */
TEST(no_single_fault_fails_an_oracle_or_is_a_rejection) {
    static const char *const names[] = {"alloc", "move", "interrupt"};
    static const char text[] = "top:\nDUP\nJZ done\nCALL outer\nPUSH 1\nSUB\nJMP top\ndone:\n"
                               ".func outer 1 1\nDUP\nSTORE 1\nCALL inner\nRET\n"
                               ".func inner 0 0\nLOAD 1\nSTORE 2\nRET";
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        unsigned nth = 0;
        do {
            feed_as(text, (Recording){.fault = names[i], .fault_nth = ++nth});
            assert_int_equal(recording.rejections, 0);
        } while (recording.fault_points >= nth);
        assert_true(nth > 3);
    }
}

TEST(an_interrupt_ends_the_run_at_a_jump) {
    feed_as("INSIZE\nDROP\nJMP 0", (Recording){.fault = "interrupt", .fault_nth = 2});
    assert_int_equal(recording.steps, 6);
    assert_int_equal(recording.opcode, OP_JMP);
}

int main(int argc, char **argv) {
    LLVMFuzzerInitialize(&argc, &argv);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_step_is_reported),
        cmocka_unit_test(what_the_reader_or_verifier_refuses_is_rejected_unrun),
        cmocka_unit_test(a_failing_guest_is_no_finding),
        cmocka_unit_test(narrow_comparisons_are_reported_as_numbers),
        cmocka_unit_test(wide_comparisons_are_reported_big_endian),
        cmocka_unit_test(gas_or_the_step_budget_ends_a_loop),
        cmocka_unit_test(no_single_fault_fails_an_oracle_or_is_a_rejection),
        cmocka_unit_test(an_interrupt_ends_the_run_at_a_jump),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
