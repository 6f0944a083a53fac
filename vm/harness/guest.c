/* lpcvm-guest fuzzes one guest program, and each ASSERT that it can make fail is a finding.
 *
 * A test case is the guest's arguments, 32 big-endian bytes each and padded with zeros, then its
 * input. */
#include <lpcfuzz.h>
#include <lpcfuzz/harness.h>
#include <stdlib.h>
#include <string.h>

#include "vm/assemble.h"
#include "vm/bounds.h"
#include "vm/bytecode.h"
#include "vm/disassemble.h"
#include "vm/harness/harness.h"
#include "vm/load.h"
#include "vm/machine.h"
#include "vm/mutator/untraced.h"
#include "vm/setting.h"
#include "vm/verify.h"

/* The harness is also linked with other fuzzers. */
#pragma weak lpc_warn

#define USAGE "usage: lpcvm-guest FILE [--args N] [--store KEY=WORD]... [--gas N]"

static struct {
    const char *path;
    Program program;
    Storage storage;
    Word arguments[STACK_WORDS];
    Run run;
    Machine *machine;
} guest;

static bool is_option(const char *word, const char *name) {
    size_t length = strcspn(word, "=");
    return length == strlen(name) && memcmp(word, name, length) == 0;
}

static bool apply_option(const char *word, const char *value, Diagnostic *why) {
    if (is_option(word, "--args")) return setting_args(value, &guest.run.argument_count, why);
    if (is_option(word, "--store")) return setting_store(value, &guest.storage, why);
    if (is_option(word, "--gas")) return setting_gas(value, &guest.run.gas, why);
    return DIAGNOSE(why, 0, "unknown option '%s'; " USAGE, word);
}

/* Takes the first path and the options with two dashes, and leaves the rest for the engine. That
 * rules out getopt, which would read the engine's -runs=1 as a cluster of short options. */
static bool take_arguments(int *argc, char **argv, Diagnostic *why) {
    int kept = 1;
    for (int i = 1; i < *argc; i++) {
        char *word = argv[i];
        if (strncmp(word, "--", 2) == 0 && word[2]) {
            const char *equals = strchr(word, '=');
            if (!equals && i + 1 == *argc)
                return DIAGNOSE(why, 0, "'%s' has no value; " USAGE, word);
            if (!apply_option(word, equals ? equals + 1 : argv[++i], why)) return false;
        } else if (word[0] != '-' && !guest.path) {
            guest.path = word;
        } else {
            argv[kept++] = word;
        }
    }
    argv[kept] = NULL;
    *argc = kept;
    return guest.path || DIAGNOSE(why, 0, "no guest program; " USAGE);
}

/* From the code, so that moving the file or editing its comments keeps its findings' identities. */
static bool compute_unit(Diagnostic *why) {
    char *bytes = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&bytes, &size);
    if (!stream) return OUT_OF_MEMORY(why);
    bytecode_write(&guest.program, stream);
    bool written = fclose(stream) == 0;
    if (written) guest.run.unit = lpc_unit_id(bytes, size);
    free(bytes);
    return written || OUT_OF_MEMORY(why);
}

static void describe_code(const Program *program) {
    for (uint32_t pc = 0; pc < program->length; pc++) {
        const Instruction *in = &program->code[pc];
        bool is_branch = opcode_info[in->opcode].flow == FLOW_BRANCH;
        lpc_describe(guest.run.unit, pc, guest.path, in->line, is_branch);
    }
}

/* Bytecode has no lines. Its disassembly, assembled again, is the same code with lines. */
static bool describe_disassembly(Diagnostic *why) {
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    if (!stream) return OUT_OF_MEMORY(why);
    bool written = disassemble(&guest.program, stream, why);
    Program listed = {0};
    bool described = fclose(stream) == 0 && written && assemble(text, size, &listed, why);
    if (described) describe_code(&listed), lpc_describe_text(guest.path, text);
    program_free(&listed);
    free(text);
    return described;
}

static bool prepare_guest(Diagnostic *why) {
    uint32_t max_depth;
    if (load_program(guest.path, &guest.program, why) != LOAD_OK ||
        !verify(&guest.program, guest.run.argument_count, &max_depth, why) || !compute_unit(why))
        return false;
    bool has_lines = guest.program.length && guest.program.code[0].line;
    if (has_lines || !describe_disassembly(why)) describe_code(&guest.program);
    guest.machine = machine_new();
    return guest.machine || OUT_OF_MEMORY(why);
}

static _Noreturn void refuse(const char *subject, const Diagnostic *why) {
    diagnostic_print(why, subject);
    exit(EXIT_BAD_SETUP);
}

int LLVMFuzzerInitialize(int *argc, char ***argv) {
    guest.run = (Run){
        .program = &guest.program,
        .arguments = guest.arguments,
        .storage = &guest.storage,
        .gas = DEFAULT_GAS,
    };
    Diagnostic why;
    if (!take_arguments(argc, *argv, &why)) refuse("lpcvm-guest", &why);
    if (!prepare_guest(&why)) refuse(guest.path, &why);
    describe_opcodes();
    return 0;
}

static void unpack(const uint8_t *data, size_t size) {
    for (uint32_t i = 0; i < guest.run.argument_count; i++) {
        size_t present = size < WORD_BYTES ? size : WORD_BYTES;
        guest.arguments[i] = word_shl(word_from_bytes(data, present), 8 * (WORD_BYTES - present));
        data += present;
        size -= present;
    }
    guest.run.input = data;
    guest.run.input_size = size;
}

/* Without the folder, which could crowd the line out of a summary. */
static void report_assertion(uint32_t pc) {
    char summary[FILENAME_MAX];
    const char *name = basename(guest.path);
    uint32_t line = guest.program.code[pc].line;
    if (line)
        snprintf(summary, sizeof summary, "ASSERT failed at %s:%u", name, line);
    else
        snprintf(summary, sizeof summary, "ASSERT failed at pc %u of %s", pc, name);
    LPC_FINDING(summary);
}

/* Running out of gas is no finding, so a campaign would look clean though it never reaches the
 * guest's later ASSERTs. A run that the engine cut short might have ended either way. The counts
 * are not the input's doing, so they must not give it coverage. */
UNTRACED_BEGIN
__attribute__((noinline)) static void watch_gas(RunStatus status) {
    enum { FEWEST_RUNS = 16, RUNS_PER_EXCEPTION = 10 };
    static uint64_t out_of_gas, others;
    static bool has_warned;
    if (status != RUN_OUT_OF_GAS) {
        others += status != RUN_INTERRUPTED;
        return;
    }
    if (++out_of_gas < FEWEST_RUNS + RUNS_PER_EXCEPTION * others || has_warned) return;
    char text[256];
    snprintf(text, sizeof text,
             "the guest runs out of gas on nearly every input, after %lu instructions, so the rest "
             "of it is not tested; raise --gas, or look for a loop that never ends",
             guest.run.gas);
    if (lpc_warn) lpc_warn(text);
    has_warned = true;
}
UNTRACED_END

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    unpack(data, size);
    RunResult result = machine_run(guest.machine, &guest.run);
    if (result.status == RUN_ASSERTION_FAILED) report_assertion(result.pc);
    watch_gas(result.status);
    return 0;
}
