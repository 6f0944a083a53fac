#include <stdlib.h>

#include "tests/vm/recorder.h"
#include "tests/vm/support.h"
#include "vm/harness/harness.h"

static void feed(const char *text, unsigned step_budget) {
    Program program = from_assembly(text);
    Buffer binary = to_bytecode(&program);
    recording = (Recording){.step_budget = step_budget};
    LLVMFuzzerTestOneInput((uint8_t *)binary.bytes, binary.size);
    free(binary.bytes);
    program_free(&program);
}

TEST(each_step_is_reported) {
    feed("PUSH 2\nDUP\nADD", 0);
    assert_int_equal(recording.steps, 3);
    assert_int_equal(recording.pc, 2);
    assert_int_equal(recording.opcode, OP_ADD);
    assert_int_equal(recording.height, 3);
    assert_int_equal(recording.rejections, 0);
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

int main(int argc, char **argv) {
    LLVMFuzzerInitialize(&argc, &argv);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_step_is_reported),
        cmocka_unit_test(what_the_reader_or_verifier_refuses_is_rejected_unrun),
        cmocka_unit_test(a_failing_guest_is_no_finding),
        cmocka_unit_test(narrow_comparisons_are_reported_as_numbers),
        cmocka_unit_test(wide_comparisons_are_reported_big_endian),
        cmocka_unit_test(gas_or_the_step_budget_ends_a_loop),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
