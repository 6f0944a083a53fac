/* Times the VM with no fuzzer: each interpreter on one loop, and the verifier on growing code. */
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "vm/assemble.h"
#include "vm/verified.h"
#include "vm/verify.h"

enum { ROUNDS = 15, STEPS = 2000000 };

/* It never ends, so each run takes all its gas. */
static const char loop[] = "PUSH 0\n"
                           "top:\n"
                           "PUSH 1\nADD\n"
                           "DUP\nPUSH 7\nAND\nJZ top\n"
                           "DUP\nCALL mix\nPUSH 0\nMSTORE\n"
                           "DUP\nPUSH 1000\nLT\nJZ top\n"
                           "JMP top\n"
                           ".func mix 1 1\n"
                           "DUP\nPUSH 3\nSUB\nSWAP\nXOR\nRET\n";

/* Processor time, which other work on the machine disturbs less than the clock's. */
static double nanoseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

static int compare_times(const void *left, const void *right) {
    const double *a = left;
    const double *b = right;
    return (*a > *b) - (*a < *b);
}

static double median(double times[static ROUNDS]) {
    qsort(times, ROUNDS, sizeof *times, compare_times);
    return times[ROUNDS / 2];
}

static uint32_t prove(const Program *program) {
    uint32_t depth;
    Diagnostic why;
    if (!verify(program, 0, &depth, &why)) errx(EXIT_FAILURE, "%s", why.text);
    return depth;
}

static RunResult run_checking(Machine *machine, const Run *run, const Plan *plan) {
    (void)plan;
    return machine_run(machine, run);
}

static double time_step(VerifiedInterpreter *interpret, Machine *machine, const Program *program,
                        const Plan *plan) {
    double times[ROUNDS];
    for (int i = 0; i < ROUNDS; i++) {
        double start = nanoseconds();
        RunResult result = interpret(machine, &(Run){.program = program, .gas = STEPS}, plan);
        times[i] = (nanoseconds() - start) / (double)result.gas_used;
    }
    return median(times);
}

static void time_interpreters(void) {
    Program program = {0};
    Plan plan = {0};
    Machine *machine = machine_new();
    if (!machine || !assemble(loop, strlen(loop), &program, NULL) ||
        !plan_build(&plan, &program, prove(&program)))
        errx(EXIT_FAILURE, "cannot prepare the loop");

    double checking = time_step(run_checking, machine, &program, &plan);
    double switched = time_step(verified_run_switch, machine, &program, &plan);
    double threaded = time_step(verified_run_threaded, machine, &program, &plan);
    printf("interpreter  ns/instruction  speed\n");
    printf("checking     %14.2f\n", checking);
    printf("switch       %14.2f  %.2fx\n", switched, checking / switched);
    printf("threaded     %14.2f  %.2fx\n", threaded, checking / threaded);
    machine_free(machine);
    plan_free(&plan);
    program_free(&program);
}

/* A branch in every four instructions, so the paths double with each. */
static bool build_branches(Program *program, uint32_t length) {
    bool ok = program_begin(program, NULL);
    for (uint32_t pc = 0; ok && pc < length; pc += 4)
        ok = program_append(program, (Instruction){.opcode = OP_INSIZE}, NULL) &&
             program_append(program, (Instruction){OP_JZ, .target = pc + 4}, NULL) &&
             program_append(program, (Instruction){.opcode = OP_PUSH}, NULL) &&
             program_append(program, (Instruction){.opcode = OP_DROP}, NULL);
    return ok && program_finish(program, NULL);
}

static double time_proof(uint32_t length) {
    Program program = {0};
    if (!build_branches(&program, length)) errx(EXIT_FAILURE, "out of memory");
    double times[ROUNDS];
    for (int i = 0; i < ROUNDS; i++) {
        double start = nanoseconds();
        prove(&program);
        times[i] = nanoseconds() - start;
    }
    program_free(&program);
    return median(times);
}

static void time_verifier(void) {
    printf("instructions  microseconds to verify  growth\n");
    double before = 0;
    for (uint32_t length = 10000; length <= 1000000; length *= 10) {
        double taken = time_proof(length);
        printf("%12u  %22.0f", length, taken / 1e3);
        if (before > 0) printf("  %5.1fx", taken / before);
        putchar('\n');
        before = taken;
    }
}

int main(void) {
    printf("Medians of %d rounds\n\n", ROUNDS);
    time_interpreters();
    putchar('\n');
    time_verifier();
    return 0;
}
