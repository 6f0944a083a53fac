#include "vm/mutator/edit.h"

#include "vm/mutator/mutator.h"
#include "vm/mutator/statement.h"

UNTRACED_BEGIN

enum {
    MOST_PARAMETERS = 3,
    EASY_LENGTH = 128, /* a program this long is cut in one edit of four, and a longer one more */
    FULL_STACK_ODDS = 512, /* such programs are long, and so slow */
};

const Site *edit_site(Dice *dice, const Survey *survey) {
    return &survey->sites[dice_below(dice, survey->site_count)];
}

const Site *edit_site_after(Dice *dice, const Survey *survey, const Site *from) {
    const Site *last = &survey->sites[survey->site_count - 1], *to = from;
    for (uint32_t steps = dice_size(dice, 6); steps > 0; steps--)
        if (to < last && to[1].function == from->function) to++;
    return to;
}

Snippet *edit_snippet(const Editor *e, Site site) {
    snippet_begin(e->snippet, e->dice, e->draft, site);
    return e->snippet;
}

const Site *edit_find(const Editor *e, OperandKind operand) {
    uint32_t count = e->survey->site_count, first = dice_below(e->dice, count);
    for (uint32_t i = 0; i < count; i++) {
        const Site *site = &e->survey->sites[(first + i) % count];
        if (site->pc < e->draft->functions[site->function].end &&
            opcode_info[e->draft->code[site->pc].opcode].operand == operand)
            return site;
    }
    return NULL;
}

bool edit_add_function(const Editor *e, uint32_t callee) {
    uint32_t in = dice_below(e->dice, MOST_PARAMETERS + 1);
    uint32_t out = dice_below(e->dice, MOST_PARAMETERS + 1);
    Site start = {e->draft->program.function_count, e->draft->program.length, in};
    if (!draft_add_function(e->draft, in, out)) return false;
    Snippet *s = edit_snippet(e, start);
    if (callee == MAIN_CODE)
        statement_write(s);
    else
        snippet_call(s, callee);
    snippet_settle(s, out);
    snippet_op(s, OP_RET);
    return snippet_commit(s, 0);
}

/* A later site as high as this one, so that the code between them is stack-neutral. */
static const Site *level_site(const Editor *e, const Site *site) {
    const Site *level = edit_site_after(e->dice, e->survey, site);
    while (level->height != site->height) level--;
    return level;
}

static bool insert_statement(const Editor *e) {
    Snippet *s = edit_snippet(e, *edit_site(e->dice, e->survey));
    statement_write(s);
    return snippet_commit(s, 0);
}

static bool insert_calls(const Editor *e) {
    uint32_t callee = MAIN_CODE;
    for (uint32_t depth = dice_size(e->dice, 3); depth > 0; depth--) {
        if (!edit_add_function(e, callee)) return false;
        callee = e->draft->program.function_count - 1;
    }
    Snippet *s = edit_snippet(e, *edit_site(e->dice, e->survey));
    snippet_call(s, callee);
    snippet_settle(s, s->site.height);
    return snippet_commit(s, 0);
}

static bool insert_jump(const Editor *e) {
    const Site *from = edit_site(e->dice, e->survey),
               *to = edit_site_after(e->dice, e->survey, from);
    Snippet *s = edit_snippet(e, *from);
    snippet_settle(s, to->height);
    statement_condition(s);
    uint32_t jump = snippet_jump(s, OP_JZ);
    snippet_settle(s, from->height);
    s->code[jump].target = s->length + to->pc - from->pc;
    return to != from && snippet_commit(s, 0);
}

/* Runs a stretch of code on a higher stack, or leaves words behind for the oracles to compare. */
static bool raise_stack(const Editor *e) {
    Snippet *s = edit_snippet(e, *edit_site(e->dice, e->survey));
    if (dice_one_in(e->dice, 4))
        statement_pile(s, s->height + dice_size(e->dice, 6));
    else
        snippet_expression(s);
    return snippet_commit(s, 0);
}

static bool fill_stack(const Editor *e) {
    Snippet *s = edit_snippet(e, *edit_site(e->dice, e->survey));
    statement_pile(s, STACK_WORDS - dice_below(e->dice, 4));
    if (dice_one_in(e->dice, 2)) statement_write(s);
    snippet_op(s, OP_STOP);
    return snippet_commit(s, 0);
}

static bool replace_span(const Editor *e) {
    const Site *from = edit_site(e->dice, e->survey),
               *to = edit_site_after(e->dice, e->survey, from);
    Snippet *s = edit_snippet(e, *from);
    if (dice_one_in(e->dice, 2)) statement_write(s);
    snippet_settle(s, to->height);
    return snippet_commit(s, to->pc - from->pc);
}

static bool replace_opcode(const Editor *e) {
    const Site *site = edit_find(e, dice_one_in(e->dice, 4) ? OPERAND_WORD : OPERAND_NONE);
    if (!site) return false;
    const OpcodeInfo *old = &opcode_info[e->draft->code[site->pc].opcode];
    if (old->flow != FLOW_NEXT) return false;
    Opcode opcode;
    do opcode = snippet_plain_opcode(e->dice);
    while (opcode_info[opcode].pushes + old->pops != opcode_info[opcode].pops + old->pushes);
    Snippet *s = edit_snippet(e, *site);
    snippet_op(s, opcode);
    return &opcode_info[opcode] != old && snippet_commit(s, 1);
}

static bool replace_word(const Editor *e) {
    const Site *site = edit_find(e, OPERAND_WORD), *other = edit_find(e, OPERAND_WORD);
    if (!site) return false;
    Instruction *code = e->draft->code;
    bool copies = other != site && dice_one_in(e->dice, 4);
    code[site->pc].word = copies ? code[other->pc].word : dice_word(e->dice);
    return true;
}

/* The engine knows values that the VM compared. It sees them as the host holds them, in limbs. */
static bool mutate_word(const Editor *e) {
    const Site *site = edit_find(e, OPERAND_WORD);
    if (!site || !LLVMFuzzerMutate) return false;
    Word *word = &e->draft->code[site->pc].word;
    size_t size = word_fits_limb(*word) ? 1U << dice_below(e->dice, 4) : sizeof word->limb;
    return LLVMFuzzerMutate((uint8_t *)word->limb, size, size) > 0;
}

static bool retarget_jump(const Editor *e) {
    const Site *jump = edit_find(e, OPERAND_TARGET);
    if (!jump) return false;
    Instruction *in = &e->draft->code[jump->pc];
    uint32_t height = jump->height - opcode_info[in->opcode].pops;
    const Site *to = edit_site_after(e->dice, e->survey, jump);
    while (to > jump && to->height != height) to--;
    in->target = to->pc;
    return to != jump;
}

static bool delete_span(const Editor *e) {
    const Site *from = edit_site(e->dice, e->survey), *to = level_site(e, from);
    if (to == from) to = edit_site_after(e->dice, e->survey, from);
    draft_delete(e->draft, (Span){from->function, from->pc, to->pc});
    return to != from;
}

/* Last first, so that the survey's pcs stay true for what is still to come. */
bool edit_prune(const Editor *e) {
    const Site *first = e->survey->sites, *end = first + e->survey->site_count;
    for (uint32_t index = e->draft->program.function_count; index-- > 0;) {
        if (end[-1].function != index) {
            draft_remove_function(e->draft, index);
            continue;
        }
        for (uint32_t to = e->draft->functions[index].end; end > first && end[-1].function == index;
             to = end->pc)
            if ((--end)->pc + 1 < to) draft_delete(e->draft, (Span){index, end->pc + 1, to});
    }
    return true;
}

bool edit_any(const Editor *e) {
    static Edit *const cuts[] = {delete_span, delete_span, edit_prune};
    static Edit *const changes[] = {
        insert_statement, insert_statement, insert_statement, insert_statement, insert_calls,
        insert_jump,      raise_stack,      replace_span,     replace_opcode,   replace_opcode,
        replace_word,     replace_word,     mutate_word,      mutate_word,      retarget_jump,
    };
    if (dice_one_in(e->dice, FULL_STACK_ODDS)) return fill_stack(e);
    uint32_t length = e->draft->program.length;
    bool shrinks = dice_below(e->dice, length + 3 * EASY_LENGTH) < length;
    return (shrinks ? DICE_PICK(e->dice, cuts) : DICE_PICK(e->dice, changes))(e);
}

UNTRACED_END
