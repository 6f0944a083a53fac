#include <sys/param.h>

#include "vm/mutator/edit.h"

UNTRACED_BEGIN

/* Copies code so that its targets count from the snippet's start. Jumps out of it go to its end. */
static void transplant(Snippet *s, const Draft *donor, Span span, uint32_t function_offset) {
    uint32_t start = s->length;
    for (uint32_t pc = span.from; pc < span.to; pc++) {
        Instruction in = donor->code[pc];
        if (opcode_info[in.opcode].operand == OPERAND_TARGET) {
            bool inside = span.from <= in.target && in.target < span.to;
            in.target = start + (inside ? in.target : span.to) - span.from;
        }
        if (in.opcode == OP_CALL) in.function += function_offset;
        if (in.opcode == OP_RET && s->site.function == MAIN_CODE) in.opcode = OP_STOP;
        snippet_emit(s, in);
    }
}

static bool has_call(const Draft *draft, Span span) {
    for (uint32_t pc = span.from; pc < span.to; pc++)
        if (draft->code[pc].opcode == OP_CALL) return true;
    return false;
}

/* All of them: edit_prune removes those that nothing calls. */
static bool import_functions(const Editor *e, uint32_t offset) {
    const Program *donor = &e->donor->program;
    for (uint32_t index = 1; index < donor->function_count; index++)
        if (!draft_add_function(e->draft, donor->functions[index].in, donor->functions[index].out))
            return false;
    for (uint32_t index = 1; index < donor->function_count; index++) {
        const Function *original = &donor->functions[index];
        Site start = {index + offset, e->draft->functions[index + offset].start, original->in};
        Snippet *s = edit_snippet(e, start);
        transplant(s, e->donor, (Span){index, original->start, original->end}, offset);
        if (!snippet_commit(s, 0)) return false;
    }
    return true;
}

/* How many of the words that it finds on the stack the code needs. */
static uint32_t words_needed(const Draft *donor, const Site *from, const Site *to) {
    uint32_t lowest = MIN(from->height, to->height);
    for (const Site *site = from; site < to; site++) {
        uint32_t beneath = site->height - draft_effect(donor, &donor->code[site->pc]).pops;
        lowest = MIN(lowest, beneath);
    }
    return from->height - lowest;
}

static const Site *site_near_height(const Editor *e, uint32_t height) {
    enum { TRIES = 4 };
    const Site *site = edit_site(e->dice, e->survey);
    for (int i = 1; i < TRIES && site->height != height; i++) site = edit_site(e->dice, e->survey);
    return site;
}

bool edit_splice(const Editor *e) {
    const Site *from = edit_site(e->dice, e->donor_survey);
    const Site *to = edit_site_after(e->dice, e->donor_survey, from);
    Span span = {from->function, from->pc, to->pc};
    uint32_t offset = e->draft->program.function_count - 1;
    if (to == from || (has_call(e->donor, span) && !import_functions(e, offset))) return false;

    const Site *at = site_near_height(e, from->height);
    const Site *rest = dice_one_in(e->dice, 2) ? at : edit_site_after(e->dice, e->survey, at);
    uint32_t needed = words_needed(e->donor, from, to), height = MAX(at->height, needed);
    Snippet *s = edit_snippet(e, *at);
    snippet_settle(s, height);
    transplant(s, e->donor, span, offset);
    s->height = height + to->height - from->height; /* a count in order is wrong across branches */
    snippet_settle(s, rest->height);
    return snippet_commit(s, rest->pc - at->pc);
}

UNTRACED_END
