/* Runs programs. One Machine serves any number of runs, one at a time. Starting a run neither
 * allocates nor clears memory, since a fuzzer starts millions a second. */
#ifndef VM_MACHINE_H
#define VM_MACHINE_H

#include "vm/program.h"
#include "vm/storage.h"

#define RUN_STATUSES(X)                                                                            \
    X(RUNNING, "running") /* never a run's result */                                               \
    X(OK, "ok")                                                                                    \
    X(REJECTED, "rejected") /* for callers: the verifier refused, so nothing ran */                \
    X(REVERTED, "reverted")                                                                        \
    X(OUT_OF_GAS, "out-of-gas")                                                                    \
    X(DIVISION_BY_ZERO, "division-by-zero")                                                        \
    X(BAD_ADDRESS, "bad-address")                                                                  \
    X(ASSERTION_FAILED, "assertion-failed")                                                        \
    X(STACK_UNDERFLOW, "stack-underflow")                                                          \
    X(STACK_OVERFLOW, "stack-overflow")                                                            \
    X(INTERRUPTED, "interrupted")     /* by the fuzzer: a fault, or its step budget */             \
    X(OUT_OF_MEMORY, "out-of-memory") /* the host's */

typedef enum {
#define X(name, text) RUN_##name,
    RUN_STATUSES(X)
#undef X
} RunStatus;

/* Called before each instruction. */
typedef void Tracer(void *context, uint32_t pc, const Word *stack, uint32_t height);

/* What a run starts from. It changes none of this. */
typedef struct {
    const Program *program;
    const Word *arguments;
    uint32_t argument_count;
    const Storage *storage; /* NULL for an empty one */
    const uint8_t *input;
    size_t input_size;
    uint64_t gas;
    uint64_t unit; /* the program's id in LPC_STEP */
    Tracer *tracer;
    void *tracer_context;
} Run;

/* Its pointers lead into the machine, and last until the next run. */
typedef struct {
    RunStatus status;
    uint32_t pc; /* the last instruction that it came to, or 0 */
    uint64_t gas_used;
    const Word *stack; /* a failing instruction leaves it as it was */
    uint32_t height;
    const Storage *writes; /* to be merged into the storage; empty unless the status is RUN_OK */
} RunResult;

typedef struct Machine Machine;

/* NULL for lack of memory. */
Machine *machine_new(void);
void machine_free(Machine *machine);

/* Releases the memory that runs have grown, and with it the last run's result. */
void machine_shrink(Machine *machine);

/* Checks the stack at each instruction, so the program need not be verified. */
RunResult machine_run(Machine *machine, const Run *run);

const char *machine_status_name(RunStatus status);

#endif
