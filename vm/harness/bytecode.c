/* lpcvm-bytecode fuzzes the VM itself: the input is a program, and the verifier is its filter.
 * A guest that fails is no fault of the VM's, so only the oracles and sanitizers make findings. */
#include <err.h>
#include <errno.h>
#include <lpcfuzz.h>
#include <string.h>

#include "vm/bytecode.h"
#include "vm/harness/harness.h"
#include "vm/harness/oracle.h"
#include "vm/mutator/mutator.h"
#include "vm/verified.h"
#include "vm/verify.h"

/* The trip through text costs many runs, so a campaign takes one input in this many on it. */
enum { REASSEMBLY_PERIOD = 16 };

/* One argument and three slots, as the contracts among the seeds take, and some bytes to read. */
static const Word argument = {{7}};
static const uint64_t slots[] = {3, 5, 100};
static const uint8_t input[] = {0x01, 0x00, 0x7f, 0x80, 0xff};

static struct {
    bool replaying;
    Program program;
    Plan plan;
    Storage storage, storage_before;
    Machine *checking, *verified, *rerun; /* several, so that their results can be compared */
} harness;

static bool fill(Storage *storage) {
    for (size_t key = 0; key < sizeof slots / sizeof *slots; key++)
        if (!storage_put(storage, word_from(key), word_from(slots[key]))) return false;
    return true;
}

/* Leaves the others for the engine. */
static void take_arguments(int *argc, char **argv) {
    int kept = 1;
    for (int i = 1; i < *argc; i++) {
        if (strcmp(argv[i], "--byte-mutations") == 0)
            mutator_choose_bytes();
        else
            argv[kept++] = argv[i];
    }
    argv[kept] = NULL;
    *argc = kept;
}

int LLVMFuzzerInitialize(int *argc, char ***argv) {
    take_arguments(argc, *argv);
    harness.replaying = getenv("LPCFUZZ_REPLAY") != NULL;
    harness.checking = machine_new();
    harness.verified = machine_new();
    harness.rerun = machine_new();
    if (!harness.checking || !harness.verified || !harness.rerun || !fill(&harness.storage) ||
        !fill(&harness.storage_before))
        err(EXIT_BAD_SETUP, "cannot start the machine");
    describe_opcodes();
    return 0;
}

static void watch_step(void *context, uint32_t pc, const Word *stack, uint32_t height) {
    uint32_t *deepest = context;
    if (height > *deepest) *deepest = height;
    if (height >= 2)
        oracle_arithmetic_holds(&harness.program, pc, stack[height - 2], stack[height - 1]);
}

/* The one run that reports its steps. It goes first, since it is safe even if the proof is wrong.
 */
static RunResult run_reference(Run run, uint32_t proved_depth) {
    uint32_t deepest = 0;
    run.tracer = watch_step;
    run.tracer_context = &deepest;
    RunResult result = machine_run(harness.checking, &run);
    if (result.height > deepest) deepest = result.height;
    oracle_no_stack_fault(run.program, &result);
    oracle_within_proved_depth(run.program, deepest, proved_depth);
    oracle_failure_leaves_storage(&run, &result, &harness.storage_before);
    return result;
}

/* By the host, and so not where another run of the same program would end. */
static bool is_cut_short(const RunResult *result) {
    return result->status == RUN_INTERRUPTED || result->status == RUN_OUT_OF_MEMORY;
}

/* A failing instruction is charged and changes nothing. So the checking interpreter, given one gas
 * less than the run used, must run out of it at the same instruction, with the same stack. */
static void compare_cut_short(Run run, RunResult result, const char *name) {
    run.gas = result.gas_used - 1;
    lpc_mute(true);
    RunResult reference = machine_run(harness.rerun, &run);
    lpc_mute(false);
    if (is_cut_short(&reference)) return;
    result.status = RUN_OUT_OF_GAS;
    result.gas_used = run.gas;
    oracle_interpreters_agree(run.program, &reference, &result, name);
}

static void compare(const Run *run, const RunResult *reference, VerifiedInterpreter *interpret,
                    const char *name) {
    RunResult result = interpret(harness.verified, run, &harness.plan);
    oracle_failure_leaves_storage(run, &result, &harness.storage_before);
    if (is_cut_short(&result))
        compare_cut_short(*run, result, name);
    else
        oracle_interpreters_agree(run->program, reference, &result, name);
}

static void run_everywhere(const Program *program, uint32_t proved_depth) {
    Run run = {
        .program = program,
        .arguments = &argument,
        .argument_count = 1,
        .storage = &harness.storage,
        .input = input,
        .input_size = sizeof input,
        .gas = BYTECODE_HARNESS_GAS,
    };
    RunResult reference = run_reference(run, proved_depth);
    if (reference.status != RUN_OK) LPC_ERROR();
    if (is_cut_short(&reference) || !plan_build(&harness.plan, program, proved_depth)) return;
    compare(&run, &reference, verified_run_switch, "switch");
    compare(&run, &reference, verified_run_threaded, "threaded");
}

static void test_input(const uint8_t *data, size_t size) {
    Program *program = &harness.program;
    oracle_begin();
    errno = 0;
    bool readable = bytecode_read(data, size, program, NULL);
    /* A sanitizer gives no chance to print afterwards. */
    if (readable && harness.replaying) oracle_show(program);

    uint32_t proved_depth;
    if (!readable || !verify(program, 1, &proved_depth, NULL)) {
        if (errno != ENOMEM) LPC_REJECT();
        return;
    }
    run_everywhere(program, proved_depth);
    if (harness.replaying || size % REASSEMBLY_PERIOD == 0) oracle_disassembly_reassembles(program);
}

/* The VM's arrays are released after each input. If they kept their capacity, the code that grows
 * them would run or not depending on earlier inputs, and an input's coverage would not repeat. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    test_input(data, size);
    program_free(&harness.program);
    machine_shrink(harness.checking);
    machine_shrink(harness.verified);
    machine_shrink(harness.rerun);
    return 0;
}
