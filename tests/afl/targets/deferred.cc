/* __AFL_INIT alone, from the places in C++ where a declaration is easily misread. */
#include <stdio.h>

/* Other compilers, such as the linter's, lack the macros. */
#ifdef __AFL_COMPILER

__AFL_FUZZ_INIT();
__AFL_COVERAGE();
__AFL_COVERAGE_START_OFF();

namespace {
template <typename T> struct Program {
    static T start() {
        [] { __AFL_INIT(); }();
        return __AFL_FUZZ_TESTCASE_LEN;
    }
};
} // namespace

static int runs = printf("constructed\n") * 0;

int main() {
    puts("setting up");
    int size = Program<int>::start();
    if (size == 1) puts("one byte");
    __AFL_COVERAGE_ON();
    if (size == 2) puts("two bytes");
    printf("run %d: %.*s\n", ++runs, size, __AFL_FUZZ_TESTCASE_BUF);
    __AFL_LSAN_OFF();
    __AFL_LSAN_ON();
    __AFL_LEAK_CHECK();
}

#endif
