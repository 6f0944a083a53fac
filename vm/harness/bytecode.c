/* lpcvm-bytecode fuzzes the VM itself: the input is a program, and the verifier is its filter. */
#include <err.h>
#include <lpcfuzz.h>

#include "vm/bounds.h"
#include "vm/bytecode.h"
#include "vm/harness/harness.h"
#include "vm/machine.h"
#include "vm/verify.h"

/* One argument, as the contracts among the seeds take, and some bytes for INBYTE to find. */
static const Word argument = {{7}};
static const uint8_t input[] = {0x01, 0x00, 0x7f, 0x80, 0xff};

static Machine *machine;
static Program program;

/* NOLINTNEXTLINE(readability-non-const-parameter): libFuzzer fixes the signature. */
int LLVMFuzzerInitialize(int *argc, char ***argv) {
    (void)argc;
    (void)argv;
    machine = machine_new();
    if (!machine) err(EXIT_BAD_SETUP, "cannot start the machine");
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    uint32_t max_depth;
    if (!bytecode_read(data, size, &program, NULL) || !verify(&program, 1, &max_depth, NULL)) {
        LPC_REJECT();
        return 0;
    }
    /* A guest that fails is no fault of the VM's, so the result is no finding. */
    Run run = {
        .program = &program,
        .arguments = &argument,
        .argument_count = 1,
        .input = input,
        .input_size = sizeof input,
        .gas = DEFAULT_GAS,
    };
    machine_run(machine, &run);
    return 0;
}
