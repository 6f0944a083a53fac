/* The target of the stored campaign. Do not edit or rename it: the ids of the stored findings
 * depend on its functions' names and line numbers. Each byte of an input is one instruction. */
#include <lpcfuzz.h>
#include <lpcfuzz/harness.h>
#include <stdlib.h>
#include <string.h>

enum { UNIT = 7, LAST_PC = 4 };

static int runs_guest, is_unsteady;
static int *volatile nowhere;
static volatile unsigned calls, odd_calls;

int LLVMFuzzerInitialize(const int *argc, char ***argv) {
    for (int i = 1; i < *argc; i++) {
        runs_guest |= strcmp((*argv)[i], "--guest") == 0;
        is_unsteady |= strcmp((*argv)[i], "--unsteady") == 0;
    }
    for (unsigned pc = 0; pc <= LAST_PC; pc++) lpc_describe(UNIT, pc, "guest.txt", pc + 1, 0);
    lpc_describe_text("guest.txt", "zero\none\ntwo\nthree\nfour\n");
    lpc_warn("this target has four bugs");
    return 0;
}

static void run_last_instruction(uint8_t opcode) {
    lpc_reproducer(".txt", "walk to the last instruction\n");
    if (opcode == 's') *nowhere = 1;
    if (opcode == 'a') abort();
    if (opcode == 'f') LPC_FINDING("the guest failed");
    if (opcode == 'k') LPC_FINDING_AT(42, "the guest failed at a key");
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (!runs_guest) return 0;
    /* This gives `lpcfuzz check` something to complain of. */
    if (is_unsteady && calls++ % 2) odd_calls++;
    if (size && data[0] == '!') {
        LPC_REJECT();
        return 0;
    }
    unsigned pc = 0;
    for (size_t i = 0; i < size; i++) {
        if (LPC_STEP(UNIT, pc, data[i] == 'n', pc / 2)) break;
        if (pc == LAST_PC) run_last_instruction(data[i]);
        if (pc == LAST_PC || data[i] != 'n') break;
        pc++;
    }
    LPC_SET(pc);
    LPC_MAX(pc);
    return 0;
}
