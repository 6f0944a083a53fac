#include "vm/cli/commands.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "vm/bytecode.h"
#include "vm/cli/campaign.h"
#include "vm/cli/report.h"
#include "vm/disassemble.h"
#include "vm/infix.h"
#include "vm/load.h"
#include "vm/verified.h"
#include "vm/verify.h"

static ExitStatus fail(ExitStatus status, const char *subject, const Diagnostic *why) {
    fflush(stdout); /* so that the error follows a trace */
    diagnostic_print(why, subject);
    return status;
}

static ExitStatus fail_from_errno(const char *subject, const char *action) {
    Diagnostic why;
    diagnostic_set(&why, 0, "cannot %s: %s", action, strerror(errno));
    return fail(EXIT_WRONG_USE, subject, &why);
}

static ExitStatus refuse(const char *subject, const char *cause) {
    Diagnostic why;
    diagnostic_set(&why, 0, "%s", cause);
    return fail(EXIT_WRONG_USE, subject, &why);
}

static ExitStatus load(const Options *options, Program *program, Diagnostic *why) {
    LoadResult result = load_program(options->operand, program, why);
    if (result == LOAD_OK) return EXIT_OK;
    return fail(result == LOAD_INVALID ? EXIT_GUEST_FAILED : EXIT_WRONG_USE, options->operand, why);
}

static ExitStatus load_verified(const Options *options, Program *program, uint32_t *max_depth,
                                Diagnostic *why) {
    ExitStatus status = load(options, program, why);
    if (status != EXIT_OK || verify(program, options->argument_count, max_depth, why))
        return status;
    return fail(EXIT_GUEST_FAILED, options->operand, why);
}

static ExitStatus print_assembly(const Program *program) {
    Diagnostic why;
    return disassemble(program, stdout, &why) ? EXIT_OK : fail(EXIT_WRONG_USE, "lpcvm", &why);
}

static ExitStatus if_reported(bool reported, ExitStatus status) {
    return reported ? status : fail_from_errno("lpcvm", "print the result");
}

/* A terminal or a pipe may be both read and written, and loses nothing. */
static bool would_overwrite(const char *output, const char *input) {
    struct stat written, read;
    return stat(output, &written) == 0 && stat(input, &read) == 0 && S_ISREG(read.st_mode) &&
           written.st_dev == read.st_dev && written.st_ino == read.st_ino;
}

ExitStatus command_asm(Options *options, Program *program) {
    if (would_overwrite(options->output, options->operand))
        return refuse(options->output, "this is the source itself; name another file with -o");
    Diagnostic why;
    ExitStatus status = load(options, program, &why);
    if (status != EXIT_OK) return status;

    FILE *out = fopen(options->output, "wbe");
    if (!out) return fail_from_errno(options->output, "write");
    bytecode_write(program, out);
    bool failed = ferror(out);
    return fclose(out) != 0 || failed ? fail_from_errno(options->output, "write") : EXIT_OK;
}

ExitStatus command_disasm(Options *options, Program *program) {
    Diagnostic why;
    ExitStatus status = load(options, program, &why);
    return status == EXIT_OK ? print_assembly(program) : status;
}

ExitStatus command_expr(Options *options, Program *program) {
    Diagnostic why;
    if (infix_compile(options->operand, program, &why)) return print_assembly(program);
    return fail(EXIT_GUEST_FAILED, "lpcvm expr", &why);
}

ExitStatus command_verify(Options *options, Program *program) {
    Diagnostic why;
    uint32_t max_depth = 0;
    ExitStatus status = load_verified(options, program, &max_depth, &why);
    if (status == EXIT_OK) return if_reported(report_verified(max_depth, options->json), status);
    if (status == EXIT_GUEST_FAILED && options->json)
        return if_reported(report_refused_json(&why), status);
    return status;
}

static ExitStatus conclude(Options *options, const RunResult *result) {
    storage_sort(&options->storage);
    return if_reported(report_run(result, &options->storage, options->json),
                       result->status == RUN_OK ? EXIT_OK : EXIT_GUEST_FAILED);
}

static void locate_failure(const char *path, const Program *program, const RunResult *result) {
    Diagnostic why;
    uint32_t line = result->pc < program->length ? program->code[result->pc].line : 0;
    diagnostic_set(&why, line, "pc %u: %s", result->pc, machine_status_name(result->status));
    fail(EXIT_GUEST_FAILED, path, &why);
}

static ExitStatus run_on(Machine *machine, Options *options, const Program *program,
                         Contents input) {
    Trace trace = {program, options->json ? stderr : stdout};
    Run run = {
        .program = program,
        .arguments = options->arguments,
        .argument_count = options->argument_count,
        .storage = &options->storage,
        .input = input.bytes,
        .input_size = input.size,
        .gas = options->gas,
        .tracer = options->trace ? report_step : NULL,
        .tracer_context = &trace,
    };
    RunResult result = (options->unverified ? machine_run : verified_run_once)(machine, &run);
    if (result.status == RUN_OUT_OF_MEMORY || !storage_merge(&options->storage, result.writes))
        return fail_from_errno("lpcvm", "store a word");
    if (result.status != RUN_OK) locate_failure(options->operand, program, &result);
    return conclude(options, &result);
}

static ExitStatus run_with_input(Options *options, Program *program, Contents input) {
    Diagnostic why;
    uint32_t max_depth;
    ExitStatus status = options->unverified ? load(options, program, &why)
                                            : load_verified(options, program, &max_depth, &why);
    if (status == EXIT_GUEST_FAILED && options->json)
        return conclude(options, &(RunResult){.status = RUN_REJECTED});
    if (status != EXIT_OK) return status;

    Machine *machine = machine_new();
    if (!machine) return fail_from_errno("lpcvm", "start the machine");
    status = run_on(machine, options, program, input);
    machine_free(machine);
    return status;
}

ExitStatus command_run(Options *options, Program *program) {
    Diagnostic why;
    Contents input = {0};
    ExitStatus status = !options->input || load_file(options->input, &input, &why) == LOAD_OK
                            ? run_with_input(options, program, input)
                            : fail(EXIT_WRONG_USE, options->input, &why);
    free(input.bytes);
    return status;
}

/* The harness would refuse a bad guest too, but only once its campaign had a folder. */
static ExitStatus check_guest(const Options *options, Program *program) {
    struct stat file;
    if (options->byte_mutations)
        return refuse("lpcvm", "--byte-mutations is for fuzzing the VM itself; give no FILE");
    if (stat(options->operand, &file) == 0 && !S_ISREG(file.st_mode))
        return refuse(options->operand, "not a regular file, which a replay could read again");
    Diagnostic why;
    uint32_t max_depth;
    return load_verified(options, program, &max_depth, &why);
}

ExitStatus command_fuzz(Options *options, Program *program) {
    if (!options->operand && options->for_guest.count)
        return refuse(options->for_guest.items[0], "this option is for a guest; give its FILE");
    ExitStatus status = options->operand ? check_guest(options, program) : EXIT_OK;
    if (status != EXIT_OK) return status;
    Diagnostic why;
    campaign_exec(options, &why);
    return fail(EXIT_WRONG_USE, "lpcvm", &why);
}
