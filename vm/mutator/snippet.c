#include "vm/mutator/snippet.h"

#include <sys/param.h>

UNTRACED_BEGIN

enum { DEEPEST_EXPRESSION = 4 };

void snippet_begin(Snippet *s, Dice *dice, Draft *draft, Site site) {
    s->dice = dice;
    s->draft = draft;
    s->site = site;
    s->height = site.height;
    s->floor = s->nesting = s->length = 0;
}

bool snippet_commit(const Snippet *s, uint32_t replaced) {
    Span span = {s->site.function, s->site.pc, s->site.pc + replaced};
    return draft_replace(s->draft, span, s->code, s->length);
}

void snippet_emit(Snippet *s, Instruction in) {
    StackEffect effect = draft_effect(s->draft, &in);
    s->height += effect.pushes - MIN(effect.pops, s->height);
    if (s->length <= DRAFT_INSTRUCTIONS) s->code[s->length++] = in;
}

void snippet_push(Snippet *s, Word word) {
    snippet_emit(s, (Instruction){.opcode = OP_PUSH, .word = word});
}

void snippet_op(Snippet *s, Opcode opcode) {
    Instruction in = {.opcode = opcode};
    if (opcode_info[opcode].operand == OPERAND_WORD)
        in.word = opcode == OP_PUSH ? dice_word(s->dice) : dice_key(s->dice);
    snippet_emit(s, in);
}

uint32_t snippet_jump(Snippet *s, Opcode opcode) {
    snippet_op(s, opcode);
    return s->length - 1;
}

void snippet_land(Snippet *s, uint32_t jump) {
    s->code[jump].target = s->length;
}

Opcode snippet_plain_opcode(Dice *dice) {
    for (;;) {
        Opcode opcode = (Opcode)dice_below(dice, OPCODE_COUNT);
        if (opcode_info[opcode].flow == FLOW_NEXT) return opcode;
    }
}

static void leaf(Snippet *s) {
    static const Opcode leaves[] = {OP_PUSH, OP_PUSH, OP_PUSH, OP_PUSH,  OP_LOAD,
                                    OP_DUP,  OP_DUP,  OP_OVER, OP_INSIZE};
    Opcode opcode = DICE_PICK(s->dice, leaves);
    snippet_op(s, opcode_info[opcode].pops <= s->height ? opcode : OP_PUSH);
}

/* An arbitrary word on top would fail these instructions, or make their result 0. */
static void top_operand(Snippet *s, Opcode opcode) {
    switch (opcode) {
    case OP_MLOAD:
    case OP_MSTORE:
    case OP_INBYTE: snippet_push(s, dice_address(s->dice)); break;
    case OP_SHL:
    case OP_SHR: snippet_push(s, dice_shift(s->dice)); break;
    case OP_DIV:
    case OP_MOD:
    case OP_ASSERT: snippet_op(s, OP_PUSH); break;
    default: snippet_expression(s);
    }
}

static void apply_to(Snippet *s, Opcode opcode, uint32_t operands_present) {
    for (uint32_t missing = opcode_info[opcode].pops - operands_present; missing > 0; missing--) {
        if (missing == 1 && !dice_one_in(s->dice, 8))
            top_operand(s, opcode);
        else
            snippet_expression(s);
    }
    snippet_op(s, opcode);
}

void snippet_expression(Snippet *s) {
    Opcode opcode = snippet_plain_opcode(s->dice);
    s->nesting++;
    if (s->nesting < DEEPEST_EXPRESSION && opcode_info[opcode].pushes == 1 &&
        dice_one_in(s->dice, 2))
        apply_to(s, opcode, 0);
    else
        leaf(s);
    s->nesting--;
}

static uint32_t operands_to_reuse(Snippet *s, uint32_t pops) {
    return dice_below(s->dice, MIN(pops, s->height - s->floor) + 1);
}

void snippet_apply(Snippet *s, Opcode opcode) {
    apply_to(s, opcode, operands_to_reuse(s, opcode_info[opcode].pops));
}

void snippet_call(Snippet *s, uint32_t function) {
    uint32_t in = s->draft->functions[function].in;
    for (uint32_t present = operands_to_reuse(s, in); present < in; present++) leaf(s);
    snippet_emit(s, (Instruction){.opcode = OP_CALL, .function = function});
}

/* A wrong result that is dropped goes unseen, so most are stored or folded into the next word. */
static void consume(Snippet *s) {
    static const Opcode sinks[] = {OP_STORE, OP_STORE, OP_ADD, OP_SUB, OP_XOR, OP_DROP};
    Opcode opcode = DICE_PICK(s->dice, sinks);
    snippet_op(s, s->floor + opcode_info[opcode].pops <= s->height ? opcode : OP_STORE);
}

void snippet_settle(Snippet *s, uint32_t height) {
    while (s->height > height) consume(s);
    while (s->height < height) snippet_expression(s);
}

UNTRACED_END
