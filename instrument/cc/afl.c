#include "afl.h"

#include <stddef.h>

/* A forced header would get into preprocessed text that is not C, and in the way of a precompiled
 * one. So each macro declares its own function, under a label that C++ does not mangle. In an
 * unnamed namespace, clang would warn that the function is never defined. */
#define DECLARE(type, name, parameters)                                                            \
    "_Pragma(\"clang diagnostic push\") "                                                          \
    "_Pragma(\"clang diagnostic ignored \\\"-Wundefined-internal\\\"\") "                          \
    "extern " type " lpc" name "_(" parameters ") __asm__(\"" name "\"); "                         \
    "_Pragma(\"clang diagnostic pop\") "
#define CALL(type, name) "__extension__({ " DECLARE(type, name, "void") "lpc" name "_(); })"

/* The engine must know before main whether the program has such a macro, so each leaves a byte in a
 * section of its own. */
#define MARK(section)                                                                              \
    "__asm__(\".pushsection " section ", \\\"aR\\\", %progbits; .byte 1; .popsection\"); "

/* clang-format off */
const char *const afl_options[] = {
    "-D__AFL_COMPILER=1",
    "-D__AFL_HAVE_MANUAL_CONTROL=1",
    "-D__AFL_INIT()=__extension__({ " MARK("lpc_deferred") CALL("void", "__afl_manual_init") "; })",
    "-D__AFL_LOOP(count)=__extension__({ " MARK("lpc_persistent")
        DECLARE("int", "__afl_persistent_loop", "unsigned") "lpc__afl_persistent_loop_(count); })",
    "-D__AFL_FUZZ_INIT()=extern int lpc_afl_fuzz_init_;",
    "-D__AFL_FUZZ_TESTCASE_BUF=" CALL("unsigned char *", "__afl_testcase_buffer"),
    "-D__AFL_FUZZ_TESTCASE_LEN=" CALL("unsigned", "__afl_testcase_size"),
    "-D__AFL_COVERAGE()="
        "void __afl_coverage_on(void) __asm__(\"__afl_coverage_on\"); "
        "void __afl_coverage_off(void) __asm__(\"__afl_coverage_off\"); "
        "void __afl_coverage_discard(void) __asm__(\"__afl_coverage_discard\"); "
        "void __afl_coverage_skip(void) __asm__(\"__afl_coverage_skip\");",
    "-D__AFL_COVERAGE_START_OFF()=" MARK("lpc_starts_off"),
    "-D__AFL_COVERAGE_ON()=" CALL("void", "__afl_coverage_on"),
    "-D__AFL_COVERAGE_OFF()=" CALL("void", "__afl_coverage_off"),
    "-D__AFL_COVERAGE_DISCARD()=" CALL("void", "__afl_coverage_discard"),
    "-D__AFL_COVERAGE_SKIP()=" CALL("void", "__afl_coverage_skip"),
    "-D__AFL_LEAK_CHECK()=" CALL("void", "__afl_leak_check") ";",
    "-D__AFL_LSAN_OFF()=" CALL("void", "__afl_lsan_off") ";",
    "-D__AFL_LSAN_ON()=" CALL("void", "__afl_lsan_on") ";",
    NULL,
};
/* clang-format on */
