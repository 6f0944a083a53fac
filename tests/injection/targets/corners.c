/* Unusual ways to meet a fault; -DBUG names one. */
#include <lpcfuzz.h>
#include <stdlib.h>

#ifndef BUG
#define BUG odd_name
#endif

#define CORNER __attribute__((unused)) static void
#define TEN(call) call, call, call, call, call, call, call, call, call, call

__attribute__((noinline)) static void allocate_or_exit(void) {
    if (LPC_FAULT("alloc")) exit(1);
}

/* Each of a hundred contexts ends the process, and only one more has a bug. */
CORNER behind_exits(void) {
    TEN((TEN(allocate_or_exit())));
    if (LPC_FAULT("gc")) __builtin_trap();
}

CORNER in_each_state(void) {
    int failures = 0;
    for (volatile int state = 1; state <= 8; state++) {
        LPC_STATE(state);
        failures += LPC_FAULT("alloc");
    }
    if (failures > 4) LPC_FINDING("more than four faults");
    if (failures == 2) LPC_FINDING_AT(2, "two faults");
}

CORNER odd_name(void) {
    if (LPC_FAULT("-out of: memory, again")) __builtin_trap();
}

CORNER panic_after_collecting(void) {
    if (LPC_FAULT("gc")) exit(70);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    (void)data, (void)size;
    BUG();
    return 0;
}
