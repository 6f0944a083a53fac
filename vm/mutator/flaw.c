/* Each flaw is one that a verifier might miss, and that then leads the run off its stack. */
#include "vm/mutator/edit.h"
#include "vm/mutator/statement.h"

UNTRACED_BEGIN

static Snippet *anywhere(const Editor *e) {
    return edit_snippet(e, *edit_site(e->dice, e->survey));
}

static void slip_by_one(Snippet *s) {
    snippet_settle(s, s->height && dice_one_in(s->dice, 2) ? s->height - 1 : s->height + 1);
}

/* Afterwards it may use up the higher of the two stacks, which the lower cannot supply. */
static bool uneven_merge(const Editor *e) {
    Snippet *s = anywhere(e);
    statement_condition(s);
    uint32_t skip = snippet_jump(s, OP_JZ), skipping_height = s->height;
    slip_by_one(s);
    snippet_land(s, skip);
    if (dice_one_in(e->dice, 2)) s->height = skipping_height;
    if (dice_one_in(e->dice, 2)) snippet_settle(s, 0);
    snippet_settle(s, s->site.height);
    return snippet_commit(s, 0);
}

static bool uneven_loop(const Editor *e) {
    Snippet *s = anywhere(e);
    slip_by_one(s);
    statement_condition(s);
    snippet_emit(s, (Instruction){.opcode = OP_JZ, .target = 0});
    snippet_settle(s, s->site.height);
    return snippet_commit(s, 0);
}

static bool pop_too_many(const Editor *e) {
    Snippet *s = anywhere(e);
    Instruction in = {.opcode = (Opcode)dice_below(e->dice, OPCODE_COUNT)};
    if (in.opcode == OP_CALL) {
        if (!edit_add_function(e, MAIN_CODE)) return false;
        in.function = e->draft->program.function_count - 1;
        s = anywhere(e);
    }
    uint32_t pops = draft_effect(e->draft, &in).pops;
    if (pops == 0) return false;
    snippet_settle(s, pops - 1);
    if (in.opcode == OP_JZ) in.target = s->length + 1;
    snippet_emit(s, in);
    if (dice_one_in(e->dice, 2))
        snippet_op(s, OP_STOP);
    else
        snippet_settle(s, s->site.height);
    return snippet_commit(s, 0);
}

static bool push_too_many(const Editor *e) {
    if (!dice_one_in(e->dice, 16)) return false; /* it is long, and so slow */
    Snippet *s = anywhere(e);
    statement_pile(s, STACK_WORDS + 1);
    snippet_op(s, OP_STOP);
    return snippet_commit(s, 0);
}

/* The caller keeps to the declaration, so only the function's RET is wrong. */
static bool wrong_effect(const Editor *e) {
    if (!edit_add_function(e, MAIN_CODE)) return false;
    uint32_t index = e->draft->program.function_count - 1;
    Function *function = &e->draft->functions[index];
    uint32_t *count = dice_one_in(e->dice, 2) ? &function->in : &function->out;
    *count = *count && dice_one_in(e->dice, 2) ? *count - 1 : *count + 1;
    Snippet *s = anywhere(e);
    snippet_call(s, index);
    snippet_settle(s, s->site.height);
    return snippet_commit(s, 0);
}

static bool missing_return(const Editor *e) {
    const Site *site = edit_site(e->dice, e->survey);
    if (site->function == MAIN_CODE) return false;
    uint32_t end = e->draft->functions[site->function].end;
    draft_delete(e->draft, (Span){site->function, end - 1, end});
    return true;
}

/* Directly, or by way of a new function. */
static bool recursion(const Editor *e) {
    const Site *site = edit_site(e->dice, e->survey);
    uint32_t callee = site->function;
    if (callee == MAIN_CODE) return false;
    if (dice_one_in(e->dice, 2) && edit_add_function(e, callee))
        callee = e->draft->program.function_count - 1;
    Snippet *s = edit_snippet(e, *site);
    snippet_call(s, callee);
    snippet_settle(s, site->height);
    return snippet_commit(s, 0);
}

static bool jump_out(const Editor *e) {
    const Site *site = edit_find(e, OPERAND_TARGET);
    if (!site) return false;
    const Function *function = &e->draft->functions[site->function];
    uint32_t beyond = function->end + (site->function == MAIN_CODE);
    e->draft->code[site->pc].target =
        function->start && dice_one_in(e->dice, 2) ? function->start - 1 : beyond;
    return true;
}

bool edit_flaw(const Editor *e) {
    static Edit *const flaws[] = {
        uneven_merge,  uneven_merge, uneven_loop,    pop_too_many, pop_too_many,
        push_too_many, wrong_effect, missing_return, recursion,    jump_out,
    };
    return DICE_PICK(e->dice, flaws)(e);
}

UNTRACED_END
