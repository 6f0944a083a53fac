/* tiny.c in AFL++'s persistent mode, with its input in shared memory and the usual loop count. */
#include <stdint.h>
#include <unistd.h>

/* The build gives tiny.c's harness this name, or AFL++ would take the program for one. */
int check(const uint8_t *data, size_t size);

/* Other compilers lack the macros. */
#ifdef __AFL_COMPILER

__AFL_FUZZ_INIT()

int main(void) {
    __AFL_INIT();
    const uint8_t *input = __AFL_FUZZ_TESTCASE_BUF;
    while (__AFL_LOOP(10000)) check(input, __AFL_FUZZ_TESTCASE_LEN);
    return 0;
}

#endif
