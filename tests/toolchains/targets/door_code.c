/* A harness, or with OWN_MAIN a program, that aborts on one short input. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

static volatile int digits;

__attribute__((noinline)) static void enter_code(const uint8_t *code, size_t size) {
    if (size < 2 || code[0] != '4') return;
    digits++;
    if (code[1] == '2') abort();
}

#ifdef OWN_MAIN
int main(void) {
    uint8_t code[2];
    enter_code(code, fread(code, 1, sizeof code, stdin));
}
#else
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    enter_code(data, size);
    return 0;
}
#endif
