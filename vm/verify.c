/* Two passes. The first gives each reachable instruction its height, counted from the bottom of its
 * function's IN words, so that a function is judged once for all its callers. The second adds those
 * heights up along the calls. Both keep their work on the heap: no program can exhaust the C stack.
 */
#include "vm/verify.h"

#include <stdlib.h>

#include "vm/bounds.h"
#include "vm/fault.h"

typedef struct {
    uint32_t function, pc;
} Place;

typedef struct {
    bool reached;
    uint32_t height; /* before the instruction */
} Arrival;

typedef struct {
    enum { UNVISITED, ON_PATH, SUMMED } state;
    uint32_t depth; /* its own; once SUMMED, with its callees' */
    uint32_t calls; /* the longest chain of calls that it starts */
} Summary;

typedef struct {
    const Program *program;
    Diagnostic *why;
    Arrival *arrivals;  /* by pc */
    Summary *summaries; /* by function */
    Place *work;        /* a stack: instructions to judge, then the path of calls */
    uint32_t work_count;
    uint32_t sweep; /* the pc that the first pass has come to */
} Verifier;

#define REFUSE(v, pc, format, ...)                                                                 \
    DIAGNOSE((v)->why, (v)->program->code[pc].line, "pc %u: " format, pc, __VA_ARGS__)

static uint32_t larger(uint32_t a, uint32_t b) {
    return a > b ? a : b;
}

static const char *plural(uint32_t count) {
    return count == 1 ? "" : "s";
}

/* Notes that `pc` passes control to `to`. */
static bool reach(Verifier *v, uint32_t pc, Place to, uint32_t height) {
    if (to.pc == v->program->functions[to.function].end)
        return to.function == MAIN_CODE ||
               REFUSE(v, pc, "function %s runs off its end; it needs a RET",
                      program_function_name(v->program, to.function).text);

    Arrival *arrival = &v->arrivals[to.pc];
    if (arrival->reached)
        return arrival->height == height ||
               REFUSE(v, to.pc, "reached with stack heights %u and %u", arrival->height, height);

    *arrival = (Arrival){.reached = true, .height = height};
    if (to.pc < v->sweep) v->work[v->work_count++] = to;
    return true;
}

static bool reach_callee(Verifier *v, uint32_t pc, uint32_t index) {
    const Function *callee = &v->program->functions[index];
    return reach(v, pc, (Place){index, callee->start}, callee->in);
}

static bool check_return(Verifier *v, Place at, uint32_t height) {
    uint32_t out = v->program->functions[at.function].out;
    return height == out ||
           REFUSE(v, at.pc, "RET leaves %u value%s but function %s declares %u", height,
                  plural(height), program_function_name(v->program, at.function).text, out);
}

static bool reach_successors(Verifier *v, Place at, uint32_t height) {
    const Instruction *in = &v->program->code[at.pc];
    Place next = {at.function, at.pc + 1};
    switch (opcode_info[in->opcode].flow) {
    case FLOW_NEXT: return reach(v, at.pc, next, height);
    case FLOW_JUMP: return reach(v, at.pc, (Place){at.function, in->target}, height);
    case FLOW_BRANCH:
        return reach(v, at.pc, (Place){at.function, in->target}, height) &&
               reach(v, at.pc, next, height);
    case FLOW_CALL: return reach_callee(v, at.pc, in->function) && reach(v, at.pc, next, height);
    case FLOW_RETURN: return check_return(v, at, height);
    case FLOW_HALT: break;
    }
    return true;
}

static bool deepen(Verifier *v, Place at, uint32_t depth) {
    Summary *summary = &v->summaries[at.function];
    summary->depth = larger(summary->depth, depth);
    return depth <= STACK_WORDS ||
           REFUSE(v, at.pc, "stack depth %u passes the limit of %d words", depth, STACK_WORDS);
}

static bool judge(Verifier *v, Place at) {
    const Instruction *in = &v->program->code[at.pc];
    const OpcodeInfo *info = &opcode_info[in->opcode];
    const Function *callee = info->flow == FLOW_CALL ? &v->program->functions[in->function] : NULL;
    uint32_t pops = callee ? callee->in : info->pops;
    uint32_t pushes = callee ? callee->out : info->pushes;

    uint32_t before = v->arrivals[at.pc].height;
    if (before < pops)
        return REFUSE(v, at.pc, "%s needs %u value%s but only %u can be on the stack", info->name,
                      pops, plural(pops), before);
    uint32_t after = before - pops + pushes;
    return deepen(v, at, larger(before, after)) && reach_successors(v, at, after);
}

/* Sweeps the code in order, so that errors come in the order in which one reads. Only code that is
 * first reached backwards waits in `work`. */
static bool assign_heights(Verifier *v, uint32_t argument_count) {
    if (!reach(v, 0, (Place){MAIN_CODE, 0}, argument_count)) return false;
    for (uint32_t function = 0; function < v->program->function_count; function++) {
        for (; v->sweep < v->program->functions[function].end; v->sweep++) {
            if (v->arrivals[v->sweep].reached)
                v->work[v->work_count++] = (Place){function, v->sweep};
            while (v->work_count > 0)
                if (!judge(v, v->work[--v->work_count])) return false;
        }
    }
    return true;
}

/* Moves to the function's next reachable CALL, if it has one. */
static bool seek_call(const Verifier *v, Place *at) {
    for (; at->pc < v->program->functions[at->function].end; at->pc++)
        if (v->program->code[at->pc].opcode == OP_CALL && v->arrivals[at->pc].reached) return true;
    return false;
}

static void enter(Verifier *v, uint32_t function) {
    v->summaries[function].state = ON_PATH;
    v->work[v->work_count++] = (Place){function, v->program->functions[function].start};
}

static bool add_callee(Verifier *v, Place call, uint32_t callee) {
    if (v->summaries[callee].state == ON_PATH)
        return REFUSE(v, call.pc, "CALL %s is recursive, and recursion is refused",
                      program_function_name(v->program, callee).text);

    Summary *caller = &v->summaries[call.function];
    caller->calls = larger(caller->calls, v->summaries[callee].calls + 1);
    if (caller->calls > MAX_CALL_DEPTH)
        return REFUSE(v, call.pc, "calls nest deeper than the limit of %d", MAX_CALL_DEPTH);

    uint32_t beneath = v->arrivals[call.pc].height - v->program->functions[callee].in;
    return deepen(v, call, beneath + v->summaries[callee].depth);
}

/* Depth first, so a callee is summed before the call to it is passed. */
static bool sum_calls(Verifier *v) {
    enter(v, MAIN_CODE);
    while (v->work_count > 0) {
        Place *at = &v->work[v->work_count - 1];
        if (!seek_call(v, at)) {
            v->summaries[at->function].state = SUMMED;
            v->work_count--;
            continue;
        }
        uint32_t callee = v->program->code[at->pc].function;
        if (v->summaries[callee].state == UNVISITED) {
            enter(v, callee);
            continue;
        }
        if (!add_callee(v, *at, callee)) return false;
        at->pc++;
    }
    return true;
}

bool verify(const Program *program, uint32_t argument_count, uint32_t *max_depth, Diagnostic *why) {
    if (argument_count > STACK_WORDS)
        return DIAGNOSE(why, 0, "pc 0: stack depth %u passes the limit of %d words", argument_count,
                        STACK_WORDS);
    Verifier v = {
        .program = program,
        .why = why,
        .arrivals = FALLIBLE(calloc(program->length + 1, sizeof *v.arrivals)),
        .summaries = FALLIBLE(calloc(program->function_count, sizeof *v.summaries)),
        .work = FALLIBLE(calloc(program->length + 1, sizeof *v.work)),
    };
    bool ok = v.arrivals && v.summaries && v.work
                  ? assign_heights(&v, argument_count) && sum_calls(&v)
                  : OUT_OF_MEMORY(why);
    if (ok) *max_depth = larger(argument_count, v.summaries[MAIN_CODE].depth);
    free(v.arrivals);
    free(v.summaries);
    free(v.work);
    return ok;
}
