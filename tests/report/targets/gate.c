/* A guest of six instructions, one to a line of the file in argv[1]. Its branch at pc 2 is taken
 * only if GATE_HAS_TRAP says how the guest fails behind it. */
#include <lpcfuzz.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { UNIT = 7, LENGTH = 6 };

int LLVMFuzzerInitialize(const int *argc, char ***argv) {
    for (unsigned pc = 0; *argc > 1 && pc < LENGTH; pc++)
        lpc_describe(UNIT, pc, (*argv)[1], pc + 1, pc == 0 || pc == 2);
    if (getenv("GATE_STARTS_OPEN")) LPC_STEP(UNIT, 3, 5, 0);
    return 0;
}

static inline __attribute__((always_inline)) void fall_into_trap(const uint8_t *data, size_t size) {
    if (size != strlen("open</td>") || memcmp(data, "open</td>", size) != 0) return;
    const char *trap = getenv("GATE_HAS_TRAP");
    LPC_STEP(UNIT, 3, 5, 0);
    if (!trap || strcmp(trap, "abort") == 0) abort();
    LPC_FINDING(trap);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size && *data == '<') LPC_FINDING("<img src=x onerror=alert(1)>");
    if (size && *data == '!' && getenv("GATE_IS_BROKEN")) abort();
    LPC_STEP(UNIT, 0, 1, 0);
    if (size >= 3) {
        LPC_STEP(UNIT, 1, 2, size);
        LPC_STEP(UNIT, 2, 1, 1);
        LPC_CMP_BYTES(data, size, "open</td>", strlen("open</td>"));
        if (*data == 'o' && getenv("GATE_HAS_TRAP")) fall_into_trap(data, size);
        LPC_STEP(UNIT, 4, 3, 0);
    }
    LPC_STEP(UNIT, 5, 4, 0);
    return 0;
}
