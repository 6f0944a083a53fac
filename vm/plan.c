#include "vm/plan.h"

#include <stdlib.h>

#include "vm/fault.h"

_Static_assert(HANDLER_COUNT <= UINT8_MAX + 1, "a handler must fit a byte");

/* Zero where two opcodes make no pair. */
static const uint8_t pairs[OPCODE_COUNT][OPCODE_COUNT] = {
#define PAIR(first, second) [OP_##first][OP_##second] = HANDLER_##first##_##second,
#include "vm/pairs.def"
};

/* The second of a pair keeps its own handler, so a jump may land on it. */
static void choose_handlers(uint8_t *handlers, const Instruction *code, const Function *function) {
    for (uint32_t pc = function->start; pc < function->end; pc++) {
        uint8_t pair = pc + 1 < function->end ? pairs[code[pc].opcode][code[pc + 1].opcode] : 0;
        handlers[pc] = pair ? pair : (uint8_t)code[pc].opcode;
    }
}

/* malloc may answer a size of 0 with NULL, which would read as a failure. */
static void *allocate(size_t size) {
    return FALLIBLE(malloc(size ? size : 1));
}

bool plan_build(Plan *plan, const Program *program, uint32_t max_depth) {
    plan_free(plan);
    plan->handlers = allocate(program->length);
    plan->stack = allocate(max_depth * sizeof *plan->stack);
    if (!plan->handlers || !plan->stack) return false;
    for (uint32_t i = 0; i < program->function_count; i++)
        choose_handlers(plan->handlers, program->code, &program->functions[i]);
    return true;
}

void plan_free(Plan *plan) {
    free(plan->handlers);
    free(plan->stack);
    *plan = (Plan){0};
}
