#include "vm/mutator/statement.h"

#include <sys/param.h>

UNTRACED_BEGIN

enum { DEEPEST_STATEMENT = 3 };

/* May change the height, which statement_write then restores. */
typedef void Construct(Snippet *s);

void statement_condition(Snippet *s) {
    if (dice_one_in(s->dice, 2)) {
        snippet_push(s, word_from(dice_below(s->dice, 2)));
        return;
    }
    snippet_expression(s);
    if (dice_one_in(s->dice, 3)) return;
    snippet_expression(s);
    snippet_op(s, dice_one_in(s->dice, 3) ? OP_EQ : OP_LT);
}

void statement_pile(Snippet *s, uint32_t height) {
    while (s->height < height) snippet_op(s, s->height ? OP_DUP : OP_INSIZE);
}

static void compute(Snippet *s) {
    snippet_apply(s, snippet_plain_opcode(s->dice));
}

/* Instructions back to back, with no operands computed in between. */
static void sequence(Snippet *s) {
    for (uint32_t count = 1 + dice_size(s->dice, 3); count > 0; count--) {
        Opcode opcode = snippet_plain_opcode(s->dice);
        snippet_settle(s, MAX(s->height, s->floor + opcode_info[opcode].pops));
        snippet_op(s, opcode);
    }
}

static void storage_traffic(Snippet *s) {
    for (uint32_t count = dice_size(s->dice, 3); count > 0; count--) snippet_apply(s, OP_STORE);
    snippet_op(s, OP_LOAD);
}

static void memory_traffic(Snippet *s) {
    Word address = dice_address(s->dice);
    snippet_expression(s);
    snippet_push(s, address);
    snippet_op(s, OP_MSTORE);
    snippet_push(s, dice_one_in(s->dice, 4) ? dice_address(s->dice) : address);
    snippet_op(s, OP_MLOAD);
}

static void branch(Snippet *s) {
    statement_condition(s);
    uint32_t skip = snippet_jump(s, OP_JZ);
    statement_write(s);
    if (dice_one_in(s->dice, 2)) {
        uint32_t leave = snippet_jump(s, OP_JMP);
        snippet_land(s, skip);
        statement_write(s);
        skip = leave;
    }
    snippet_land(s, skip);
}

static void early_exit(Snippet *s) {
    uint32_t height = s->height;
    statement_condition(s);
    uint32_t skip = snippet_jump(s, OP_JZ);
    if (s->site.function != MAIN_CODE && dice_one_in(s->dice, 2)) {
        snippet_settle(s, s->draft->functions[s->site.function].out);
        snippet_op(s, OP_RET);
    } else {
        snippet_op(s, dice_one_in(s->dice, 2) ? OP_STOP : OP_REVERT);
    }
    snippet_land(s, skip);
    s->height = height;
}

/* Jumps between two instructions that an interpreter may have fused into one. */
static void split_pair(Snippet *s) {
    static const Opcode common_firsts[] = {OP_PUSH, OP_PUSH, OP_DUP, OP_LT, OP_EQ};
    Opcode first =
        dice_one_in(s->dice, 4) ? snippet_plain_opcode(s->dice) : DICE_PICK(s->dice, common_firsts);
    Opcode second = dice_one_in(s->dice, 3) ? OP_JZ : snippet_plain_opcode(s->dice);
    const OpcodeInfo *info = &opcode_info[first];
    uint32_t between = MAX(s->height, s->floor + MAX(info->pushes, opcode_info[second].pops));

    snippet_settle(s, between);
    statement_condition(s);
    uint32_t jump = snippet_jump(s, OP_JZ);
    snippet_settle(s, between + info->pops - info->pushes);
    snippet_op(s, first);
    snippet_land(s, jump);
    snippet_op(s, second);
    if (second != OP_JZ) return;
    jump = s->length - 1;
    statement_write(s);
    snippet_land(s, jump);
}

static void counted_loop(Snippet *s) {
    snippet_push(s, word_from(dice_size(s->dice, dice_one_in(s->dice, 16) ? 9 : 3)));
    uint32_t top = s->length, outer_floor = s->floor;
    s->floor = s->height;
    snippet_op(s, OP_DUP);
    uint32_t leave = snippet_jump(s, OP_JZ);
    statement_write(s);
    snippet_push(s, word_from(1));
    snippet_op(s, OP_SUB);
    snippet_emit(s, (Instruction){.opcode = OP_JMP, .target = top});
    snippet_land(s, leave);
    s->floor = outer_floor;
}

/* Only a later function, which makes recursion rare. */
static void call(Snippet *s) {
    uint32_t later = s->draft->program.function_count - 1 - s->site.function;
    if (later)
        snippet_call(s, s->site.function + 1 + dice_below(s->dice, later));
    else
        compute(s);
}

static void deep_stack(Snippet *s) {
    uint32_t height = s->height;
    statement_pile(s, height + dice_size(s->dice, dice_one_in(s->dice, 16) ? 9 : 5));
    statement_write(s);
    Opcode fold = dice_one_in(s->dice, 2) ? OP_ADD : OP_DROP;
    while (s->height > height + 1) snippet_op(s, fold);
}

void statement_write(Snippet *s) {
    static Construct *const constructs[] = {
        compute,        compute, compute,    compute,    sequence,     sequence, storage_traffic,
        memory_traffic, branch,  early_exit, split_pair, counted_loop, call,     deep_stack,
    };
    uint32_t height = s->height;
    Construct *construct =
        s->nesting < DEEPEST_STATEMENT ? DICE_PICK(s->dice, constructs) : compute;
    s->nesting++;
    construct(s);
    snippet_settle(s, height);
    s->nesting--;
}

UNTRACED_END
