#include "vm/mutator/survey.h"

#include <string.h>
#include <sys/param.h>

#include "vm/mutator/mutator.h"
#include "vm/mutator/untraced.h"

UNTRACED_BEGIN

enum { UNREACHED = UINT16_MAX };

typedef struct {
    const Draft *draft;
    uint32_t pc; /* the latest to be judged */
    enum { UNSEEN, OPEN, DONE } states[DRAFT_FUNCTIONS];
    uint32_t depths[DRAFT_FUNCTIONS];
    /* By pc + function, which gives each function's end a place of its own. */
    uint16_t heights[DRAFT_INSTRUCTIONS + DRAFT_FUNCTIONS];
    uint16_t pending[DRAFT_INSTRUCTIONS];
    uint32_t pending_count;
} Walk;

static bool walk_function(Walk *walk, uint32_t index, uint32_t height);

static bool arrive(Walk *walk, uint32_t function, uint32_t pc, uint32_t height) {
    bool at_end = pc == walk->draft->functions[function].end;
    uint16_t *known = &walk->heights[pc + function];
    if (*known != UNREACHED) return at_end || *known == height;
    *known = (uint16_t)height;
    if (at_end) return function == MAIN_CODE;
    walk->pending[walk->pending_count++] = (uint16_t)pc;
    return true;
}

static bool judge(Walk *walk, uint32_t function, uint32_t pc) {
    const Instruction *in = &walk->draft->code[pc];
    Flow flow = opcode_info[in->opcode].flow;
    StackEffect effect = draft_effect(walk->draft, in);
    uint32_t height = walk->heights[pc + function];
    walk->pc = pc;
    if (height < effect.pops) return false;
    if (flow == FLOW_CALL && !walk_function(walk, in->function, effect.pops)) return false;

    walk->pc = pc;
    uint32_t beneath = height - effect.pops, after = beneath + effect.pushes;
    uint32_t depth = flow == FLOW_CALL ? MAX(after, beneath + walk->depths[in->function]) : after;
    walk->depths[function] = MAX(walk->depths[function], depth);
    if (depth > STACK_WORDS) return false;

    if (flow == FLOW_HALT) return true;
    if (flow == FLOW_RETURN) return height == walk->draft->functions[function].out;
    if ((flow == FLOW_JUMP || flow == FLOW_BRANCH) && !arrive(walk, function, in->target, after))
        return false;
    return flow == FLOW_JUMP || arrive(walk, function, pc + 1, after);
}

static bool walk_function(Walk *walk, uint32_t index, uint32_t height) {
    if (walk->states[index] != UNSEEN) return walk->states[index] == DONE;
    walk->states[index] = OPEN;
    walk->depths[index] = height;
    uint32_t callers_pending = walk->pending_count;
    if (!arrive(walk, index, walk->draft->functions[index].start, height)) return false;
    while (walk->pending_count > callers_pending)
        if (!judge(walk, index, walk->pending[--walk->pending_count])) return false;
    walk->states[index] = DONE;
    return true;
}

static void list_sites(Survey *survey, const Walk *walk) {
    survey->site_count = 0;
    for (uint32_t index = 0; index < walk->draft->program.function_count; index++) {
        const Function *function = &walk->draft->functions[index];
        for (uint32_t pc = function->start; pc <= function->end; pc++)
            if (walk->heights[pc + index] != UNREACHED)
                survey->sites[survey->site_count++] = (Site){index, pc, walk->heights[pc + index]};
    }
}

bool survey_take(Survey *survey, const Draft *draft) {
    const Program *program = &draft->program;
    Walk walk; /* too large to clear whole for each mutant */
    walk.draft = draft;
    walk.pc = walk.pending_count = 0;
    memset(walk.states, UNSEEN, sizeof walk.states);
    memset(walk.heights, 0xff, (program->length + program->function_count) * sizeof *walk.heights);

    bool valid = walk_function(&walk, MAIN_CODE, MUTATOR_ARGUMENTS);
    if (valid) list_sites(survey, &walk);
    survey->fault = walk.pc;
    return valid;
}

UNTRACED_END
