/* Runs in the folder of guest.asm. A harness is initialized once, so the tests run in order. */
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/vm/recorder.h"
#include "tests/vm/support.h"
#include "vm/harness/harness.h"

static int initialize(char **argv) {
    int argc = 0;
    while (argv[argc]) argc++;
    LLVMFuzzerInitialize(&argc, &argv);
    return argc;
}

static void assert_refused(char **argv, const char *message) {
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    fflush(NULL);
    if (fork() == 0) {
        dup2(ends[1], STDERR_FILENO);
        initialize(argv);
        _exit(0);
    }
    close(ends[1]);
    int status = 0;
    wait(&status);
    char printed[512] = {0};
    assert_true(read(ends[0], printed, sizeof printed - 1) > 0);
    close(ends[0]);
    assert_int_equal(WEXITSTATUS(status), 2);
    assert_contains(printed, message);
}

#define ARGV(...) ((char *[]){"lpcvm-guest", __VA_ARGS__, NULL})

TEST(a_bad_command_line_or_guest_is_refused) {
    assert_refused(ARGV("-runs=1"), "no guest program");
    assert_refused(ARGV("missing.asm"), "missing.asm: cannot read");
    assert_refused(ARGV("guest.asm"), "guest.asm:3: pc 1: EQ needs 2 values");
    assert_refused(ARGV("guest.asm", "--args", "1025"), "limit of 1024");
    assert_refused(ARGV("guest.asm", "--arg", "1"), "unknown option '--arg'");
    assert_refused(ARGV("guest.asm", "--gas"), "'--gas' has no value");
}

TEST(the_engine_keeps_its_arguments) {
    char **argv =
        ARGV("-runs=1", "guest.asm", "--args", "1", "corpus",
             "--store=1=0xab00000000000000000000000000000000000000000000000000000000000000");
    assert_int_equal(initialize(argv), 3);
    assert_string_equal(argv[1], "-runs=1");
    assert_string_equal(argv[2], "corpus");
    assert_null(argv[3]);
    assert_int_equal(recording.described, 10);
    assert_int_equal(recording.branches, 1);
}

TEST(a_short_argument_is_padded_with_zeros) {
    recording = (Recording){0};
    LLVMFuzzerTestOneInput((const uint8_t *)"\xab", 1);
    assert_int_equal(recording.opcode, OP_ASSERT);
    assert_int_equal(recording.findings, 0);
}

TEST(a_failing_assert_is_a_finding_each_time) {
    const uint8_t test_case[WORD_BYTES + 1] = {0xab, [WORD_BYTES] = 7};
    recording = (Recording){0};
    LLVMFuzzerTestOneInput(test_case, sizeof test_case);
    LLVMFuzzerTestOneInput(test_case, sizeof test_case);
    assert_int_equal(recording.findings, 2);
    assert_string_equal(recording.finding, "ASSERT failed at guest.asm:11");
    assert_int_not_equal(recording.unit, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bad_command_line_or_guest_is_refused),
        cmocka_unit_test(the_engine_keeps_its_arguments),
        cmocka_unit_test(a_short_argument_is_padded_with_zeros),
        cmocka_unit_test(a_failing_assert_is_a_finding_each_time),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
