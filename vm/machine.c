#include "vm/machine.h"

#include <lpcfuzz.h>
#include <stdlib.h>

#include "vm/array.h"
#include "vm/semantics.h"

Machine *machine_new(void) {
    return calloc(1, sizeof(Machine));
}

void machine_shrink(Machine *machine) {
    storage_free(&machine->writes);
    plan_free(&machine->plan);
    free(machine->frames);
    machine->frames = NULL;
    machine->frame_capacity = 0;
}

void machine_free(Machine *machine) {
    if (!machine) return;
    machine_shrink(machine);
    free(machine);
}

bool machine_move_frames(Machine *machine, uint32_t calls) {
    uint32_t capacity = array_room(calls, machine->frame_capacity);
    Frame *frames = array_move(machine->frames, calls, capacity, sizeof *frames);
    if (!frames) return false;
    machine->frames = frames;
    machine->frame_capacity = capacity;
    POISON(&frames[calls], capacity - calls);
    return true;
}

const char *machine_status_name(RunStatus status) {
    static const char *const names[] = {
#define X(name, text) text,
        RUN_STATUSES(X)
#undef X
    };
    return names[status];
}

/* Inlined with constant arguments, so each opcode keeps only the checks that it can fail. */
static inline __attribute__((always_inline)) RunStatus
apply(Cpu *cpu, const Instruction *in, uint32_t pops, uint32_t pushes, Effect *effect) {
    if (cpu->height < pops) return RUN_STACK_UNDERFLOW;
    uint32_t base = cpu->height - pops;
    if (pushes > pops && base + pushes > STACK_WORDS) return RUN_STACK_OVERFLOW;
    RunStatus status = effect(cpu, in, cpu->machine->stack + base);
    if (status == RUN_RUNNING) cpu->height = base + pushes;
    return status;
}

static inline RunStatus execute(Cpu *cpu, const Instruction *in) {
    switch (in->opcode) {
#define OP(name, operand, pops, pushes, ...)                                                       \
    case OP_##name:                                                                                \
        return apply(cpu, in, pops, pushes, effect_##name);
#include "vm/instructions.def"
    }
    __builtin_unreachable();
}

/* When the input is the program, its pcs say nothing of how deep an instruction runs, or on what.
 */
static inline void report_situation(const Cpu *cpu) {
#ifndef FIXED_GUEST
    LPC_TYPES(cpu->calls, cpu->height && !word_fits_limb(cpu->machine->stack[cpu->height - 1]));
#endif
    (void)cpu;
}

static RunResult interpret(Cpu cpu) {
    const Run run = *cpu.run;
    const Instruction *code = run.program->code;
    const Word *stack = cpu.machine->stack;
    uint64_t gas = run.gas;
    uint32_t pc = 0;
    RunStatus status = RUN_RUNNING;
    while (status == RUN_RUNNING && cpu.pc != cpu.end) {
        pc = cpu.pc++;
        if (gas == 0) {
            status = RUN_OUT_OF_GAS;
        } else if (LPC_STEP(run.unit, pc, code[pc].opcode, cpu.height)) {
            status = RUN_INTERRUPTED;
        } else {
            gas--;
            report_situation(&cpu);
            if (run.tracer) run.tracer(run.tracer_context, pc, stack, cpu.height);
            status = execute(&cpu, &code[pc]);
        }
    }
    if (status == RUN_RUNNING) status = cpu.calls == 0 ? RUN_OK : RUN_BAD_ADDRESS;
    return (RunResult){status, pc, run.gas - gas, stack, cpu.height, &cpu.machine->writes};
}

RunResult machine_run(Machine *machine, const Run *run) {
    machine_reset(machine);
    if (run->argument_count > STACK_WORDS)
        return (RunResult){RUN_STACK_OVERFLOW, .stack = machine->stack, .writes = &machine->writes};
    for (uint32_t i = 0; i < run->argument_count; i++) machine->stack[i] = run->arguments[i];

    RunResult result = interpret((Cpu){
        .machine = machine,
        .run = run,
        .end = run->program->functions[MAIN_CODE].end,
        .height = run->argument_count,
        .annotates = true,
    });
    if (result.status != RUN_OK) storage_clear(&machine->writes);
    return result;
}
