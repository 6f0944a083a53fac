#include "vm/verified.h"

#include "vm/semantics.h"
#include "vm/verify.h"

#define INLINE static inline __attribute__((always_inline))

/* All that touches it is inlined, so its fields live in registers. */
typedef struct {
    Cpu cpu;
    const Instruction *code;
    const uint8_t *handlers;
    Word *top; /* the first free word of the stack */
    uint64_t gas;
    uint32_t last_pc;
    RunStatus status;
} Core;

INLINE Core core_start(Machine *machine, const Run *run, const Plan *plan) {
    machine_reset(machine);
    for (uint32_t i = 0; i < run->argument_count; i++) plan->stack[i] = run->arguments[i];
    return (Core){
        .cpu = {.machine = machine, .run = run, .end = run->program->functions[MAIN_CODE].end},
        .code = run->program->code,
        .handlers = plan->handlers,
        .top = plan->stack + run->argument_count,
        .gas = run->gas,
    };
}

INLINE RunResult core_finish(const Core *core, const Plan *plan) {
    Machine *machine = core->cpu.machine;
    if (core->status != RUN_OK) storage_clear(&machine->writes);
    return (RunResult){
        .status = core->status,
        .pc = core->last_pc,
        .gas_used = core->cpu.run->gas - core->gas,
        .stack = plan->stack,
        .height = (uint32_t)(core->top - plan->stack),
        .writes = &machine->writes,
    };
}

/* Like the functions below, returns whether the run goes on. */
INLINE bool halt(Core *core, RunStatus status) {
    core->status = status;
    return false;
}

/* Only the main code can run off its end. */
INLINE bool has_next(Core *core) {
    return core->cpu.pc != core->cpu.end || halt(core, RUN_OK);
}

INLINE bool perform(Core *core, uint32_t pops, uint32_t pushes, Effect *effect) {
    core->last_pc = core->cpu.pc++;
    if (core->gas == 0) return halt(core, RUN_OUT_OF_GAS);
    core->gas--;
    Word *base = core->top - pops;
    RunStatus status = effect(&core->cpu, &core->code[core->last_pc], base);
    if (status != RUN_RUNNING) return halt(core, status);
    core->top = base + pushes;
    return true;
}

#define OP(name, operand, pops, pushes, ...)                                                       \
    INLINE bool handle_##name(Core *core) {                                                        \
        return perform(core, pops, pushes, effect_##name);                                         \
    }
#include "vm/instructions.def"

#define PAIR(first, second)                                                                        \
    INLINE bool handle_##first##_##second(Core *core) {                                            \
        return handle_##first(core) && handle_##second(core);                                      \
    }
#include "vm/pairs.def"

INLINE bool dispatch(Core *core) {
    bool goes_on;
    switch (core->handlers[core->cpu.pc]) {
    default: __builtin_unreachable();
#define HANDLER(name)                                                                              \
    case HANDLER_##name:                                                                           \
        goes_on = handle_##name(core);                                                             \
        break;
#include "vm/handlers.def"
    }
    return goes_on;
}

RunResult verified_run_switch(Machine *machine, const Run *run, const Plan *plan) {
    Core core = core_start(machine, run, plan);
    while (has_next(&core) && dispatch(&core)) continue;
    return core_finish(&core, plan);
}

/* Each handler ends in a jump of its own, which the processor predicts apart from the others. */
RunResult verified_run_threaded(Machine *machine, const Run *run, const Plan *plan) {
    static const void *const labels[] = {
#define HANDLER(name) &&at_##name,
#include "vm/handlers.def"
    };
    Core core = core_start(machine, run, plan);
    if (!has_next(&core)) goto done;
    goto *labels[core.handlers[core.cpu.pc]];

#define HANDLER(name)                                                                              \
    at_##name : if (!handle_##name(&core) || !has_next(&core)) goto done;                          \
    goto *labels[core.handlers[core.cpu.pc]];
#include "vm/handlers.def"

done:
    return core_finish(&core, plan);
}

RunResult verified_run_once(Machine *machine, const Run *run) {
    uint32_t max_depth;
    if (run->tracer || !verify(run->program, run->argument_count, &max_depth, NULL) ||
        !plan_build(&machine->plan, run->program, max_depth))
        return machine_run(machine, run);
    return verified_run_threaded(machine, run, &machine->plan);
}
