/* A verified program, made ready for the interpreters that check nothing.
 *
 * Start from a zeroed Plan and end with plan_free. A plan serves any number of runs. */
#ifndef VM_PLAN_H
#define VM_PLAN_H

#include "vm/program.h"

/* What one dispatch runs. A single instruction's handler equals its opcode. */
enum {
#define HANDLER(name) HANDLER_##name,
#include "vm/handlers.def"
    HANDLER_COUNT
};

typedef struct {
    uint8_t *handlers; /* by pc */
    Word *stack;       /* exactly the proved depth, so that ASan catches a wrong proof */
} Plan;

/* `max_depth` is what verify gave. Replaces what the plan held. Fails only for lack of memory. */
bool plan_build(Plan *plan, const Program *program, uint32_t max_depth);

void plan_free(Plan *plan);

#endif
