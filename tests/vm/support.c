#include "tests/vm/support.h"

#include <stdlib.h>
#include <string.h>

#include "vm/assemble.h"
#include "vm/bytecode.h"
#include "vm/disassemble.h"

uint32_t random_below(Random *random, uint32_t limit) {
    return (uint32_t)((uint64_t)nrand48(random->state) * limit >> 31);
}

static uint64_t random_limb(Random *random) {
    static const uint64_t edges[] = {0, 1, INT64_MAX, 1ULL << 63, UINT64_MAX - 1, UINT64_MAX};
    if (random_below(random, 3)) return edges[random_below(random, COUNT(edges))];
    return (uint64_t)jrand48(random->state) << 32 ^ (uint32_t)jrand48(random->state);
}

Word random_word(Random *random) {
    Word word = {0};
    for (uint32_t i = random_below(random, WORD_LIMBS) + 1; i-- > 0;)
        word.limb[i] = random_limb(random);
    return word;
}

enum { MOST_FUNCTIONS = 4, LONGEST_BODY = 12 };

typedef struct {
    Random *random;
    Program *program;
    uint32_t function_count;
    uint32_t in[MOST_FUNCTIONS], out[MOST_FUNCTIONS];
    int height; /* if no jump were taken */
} Generator;

static bool by_mistake(Generator *g) {
    return random_below(g->random, 60) == 0;
}

/* Adds the instruction, unless it would underflow. */
static void offer(Generator *g, Instruction in) {
    bool is_call = in.opcode == OP_CALL;
    int pops = (int)(is_call ? g->in[in.function] : opcode_info[in.opcode].pops);
    int pushes = (int)(is_call ? g->out[in.function] : opcode_info[in.opcode].pushes);
    if (g->height < pops && !by_mistake(g)) return;
    g->height += pushes - pops;
    assert_true(program_append(g->program, in, NULL));
}

static Instruction random_instruction(Generator *g, uint32_t owner) {
    bool can_call = owner + 1 < g->function_count || (owner != MAIN_CODE && by_mistake(g));
    if (can_call && random_below(g->random, 5) == 0) {
        uint32_t callee = owner + 1 + random_below(g->random, g->function_count - owner - 1);
        return (Instruction){OP_CALL, .function = callee < g->function_count ? callee : 1};
    }
    Opcode opcode = (Opcode)random_below(g->random, OPCODE_COUNT);
    if (opcode == OP_CALL || (opcode == OP_RET && owner == MAIN_CODE)) opcode = OP_PUSH;
    bool is_small = random_below(g->random, 4);
    Word word = is_small ? word_from(random_below(g->random, 3)) : random_word(g->random);
    return (Instruction){opcode, .word = word};
}

static void aim_jumps(Generator *g, uint32_t owner) {
    const Function *function = &g->program->functions[owner];
    uint32_t choices = function->end - function->start + (owner == MAIN_CODE);
    for (uint32_t pc = function->start; pc < function->end; pc++)
        if (opcode_info[g->program->code[pc].opcode].operand == OPERAND_TARGET)
            g->program->code[pc].target = function->start + random_below(g->random, choices);
}

static void generate_body(Generator *g, uint32_t owner) {
    g->height = (int)g->in[owner];
    for (uint32_t left = random_below(g->random, LONGEST_BODY + 1); left > 0; left--)
        offer(g, random_instruction(g, owner));
    if (owner != MAIN_CODE && !by_mistake(g)) {
        while (g->height != (int)g->out[owner] && !by_mistake(g))
            offer(g, (Instruction){.opcode = g->height < (int)g->out[owner] ? OP_INSIZE : OP_DROP});
        offer(g, (Instruction){.opcode = OP_RET});
    }
    aim_jumps(g, owner);
}

void random_program(Random *random, uint32_t argument_count, Program *program) {
    Generator g = {random, program, 1 + random_below(random, MOST_FUNCTIONS),
                   .in = {argument_count}};
    for (uint32_t i = 1; i < g.function_count; i++) {
        g.in[i] = random_below(random, 3);
        g.out[i] = random_below(random, 3);
    }
    assert_true(program_begin(program, NULL));
    for (uint32_t i = 0; i < g.function_count; i++) {
        if (i != MAIN_CODE)
            assert_true(program_begin_function(program, g.in[i], g.out[i], 0, NULL));
        generate_body(&g, i);
    }
    assert_true(program_finish(program, NULL));
}

Buffer to_bytecode(const Program *program) {
    Buffer buffer;
    FILE *out = open_memstream(&buffer.bytes, &buffer.size);
    bytecode_write(program, out);
    assert_int_equal(fclose(out), 0);
    return buffer;
}

Buffer to_assembly(const Program *program) {
    Buffer buffer;
    FILE *out = open_memstream(&buffer.bytes, &buffer.size);
    assert_true(disassemble(program, out, NULL));
    assert_int_equal(fclose(out), 0);
    return buffer;
}

Program from_assembly(const char *text) {
    Program program = {0};
    Diagnostic why;
    if (!assemble(text, strlen(text), &program, &why)) fail_msg("line %u: %s", why.line, why.text);
    return program;
}
