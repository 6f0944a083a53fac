/* What each instruction does, as one inline function per row of instructions.def. Private to the
 * VM. An interpreter adds the rest: dispatch, gas, and moving and checking the stack's height. */
#ifndef VM_SEMANTICS_H
#define VM_SEMANTICS_H

#include <lpcfuzz.h>

#include "vm/bounds.h"
#include "vm/fault.h"
#include "vm/machine.h"
#include "vm/plan.h"
#include "vm/poison.h"

/* A cell that an earlier run wrote reads as zero, so memory never needs clearing. */
typedef struct {
    Word value;
    uint64_t epoch;
} Cell;

typedef struct {
    uint32_t pc, end;
} Frame;

struct Machine {
    uint64_t epoch; /* counts runs */
    Storage writes;
    Plan plan;     /* of verified_run_once */
    Frame *frames; /* poisoned unless in use; a call may move them */
    uint32_t frame_capacity;
    Cell memory[MEMORY_WORDS];
    Cell fence; /* poisoned: past the memory, or below the stack */
    Word stack[STACK_WORDS];
};

/* Forgets the last run. */
static inline void machine_reset(Machine *machine) {
    machine->epoch++;
    storage_clear(&machine->writes);
    POISON(machine->frames, machine->frame_capacity);
    POISON(&machine->fence, 1);
}

/* Moves the frames to where there is room for one more than `calls`. False for lack of memory. */
bool machine_move_frames(Machine *machine, uint32_t calls);

/* The registers of one run: a local of the interpreter, which the compiler can keep in its own. */
typedef struct {
    Machine *machine;
    const Run *run;
    uint32_t pc;  /* during an effect, already the next instruction's */
    uint32_t end; /* of the running function */
    uint32_t calls;
    uint32_t height;
    bool annotates; /* tells the fuzzer what the guest compares */
} Cpu;

/* The host compares limb by limb, which hides from the fuzzer what the guest wanted. Wide words go
 * big-endian, as a test case holds them. */
static inline void cpu_note_comparison(const Cpu *cpu, Word a, Word b) {
    if (!cpu->annotates) return;
    if (word_fits_limb(word_or(a, b))) {
        LPC_CMP(a.limb[0], b.limb[0]);
    } else {
        LPC_CMP_BYTES(word_big_endian(a).bytes, WORD_BYTES, word_big_endian(b).bytes, WORD_BYTES);
    }
}

/* SUB or XOR and then a test is a comparison too. A narrow one shows in the host's own test. */
static inline bool cpu_tests_zero(const Cpu *cpu, Word condition) {
    if (cpu->annotates && !word_fits_limb(condition))
        cpu_note_comparison(cpu, condition, word_from(0));
    return word_is_zero(condition);
}

static inline Word cpu_load(const Cpu *cpu, Word key) {
    const Slot *slot = storage_find(&cpu->machine->writes, key);
    if (!slot && cpu->run->storage) slot = storage_find(cpu->run->storage, key);
    return slot ? slot->value : word_from(0);
}

static inline bool cpu_store(Cpu *cpu, Word key, Word value) {
    return storage_put(&cpu->machine->writes, key, value);
}

static inline Word cpu_input(const Cpu *cpu, uint64_t index) {
    return word_from(index < cpu->run->input_size ? cpu->run->input[index] : 0);
}

static inline Word cpu_read(const Cpu *cpu, uint64_t address) {
    const Cell *cell = &cpu->machine->memory[address];
    return cell->epoch == cpu->machine->epoch ? cell->value : word_from(0);
}

static inline void cpu_write(Cpu *cpu, uint64_t address, Word value) {
    cpu->machine->memory[address] = (Cell){value, cpu->machine->epoch};
}

/* Every loop has a jump, so this is where a run can be interrupted. */
static inline bool cpu_jump(Cpu *cpu, uint32_t target) {
    if (FAULT("interrupt")) return false;
    cpu->pc = target;
    return true;
}

/* Fails only for lack of memory. */
static inline bool cpu_call(Cpu *cpu, uint32_t index) {
    bool moves = cpu->calls == cpu->machine->frame_capacity || FAULT("move");
    if (moves && !machine_move_frames(cpu->machine, cpu->calls)) return false;
    const Function *callee = &cpu->run->program->functions[index];
    UNPOISON(&cpu->machine->frames[cpu->calls], 1);
    cpu->machine->frames[cpu->calls++] = (Frame){cpu->pc, cpu->end};
    cpu->pc = callee->start;
    cpu->end = callee->end;
    return true;
}

/* There is always a frame, because the main code has no RET. */
static inline void cpu_return(Cpu *cpu) {
    Frame caller = cpu->machine->frames[--cpu->calls];
    POISON(&cpu->machine->frames[cpu->calls], 1);
    cpu->pc = caller.pc;
    cpu->end = caller.end;
}

typedef RunStatus Effect(Cpu *cpu, const Instruction *in, Word *s);

#define END(status) return RUN_##status
#define REQUIRE(condition, status)                                                                 \
    if (!(condition)) END(status)
#define UNUSED __attribute__((unused))

#define OP(name, operand, pops, pushes, flow, ...)                                                 \
    static inline __attribute__((always_inline))                                                   \
    RunStatus effect_##name(UNUSED Cpu *cpu, UNUSED const Instruction *in, UNUSED Word *s) {       \
        __VA_ARGS__;                                                                               \
        return RUN_RUNNING;                                                                        \
    }
#include "vm/instructions.def"

#undef END
#undef REQUIRE
#undef UNUSED

#endif
