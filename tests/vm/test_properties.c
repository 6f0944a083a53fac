/* What holds for every program, tried on seeded random ones. */
#include <stdlib.h>
#include <string.h>

#include "tests/vm/support.h"
#include "vm/assemble.h"
#include "vm/bytecode.h"
#include "vm/machine.h"
#include "vm/verify.h"

static void note_height(void *context, uint32_t pc, const Word *stack, uint32_t height) {
    (void)pc;
    (void)stack;
    uint32_t *deepest = context;
    if (height > *deepest) *deepest = height;
}

static RunResult run_watched(Machine *machine, Run run, uint32_t *deepest) {
    *deepest = 0;
    run.gas = 200;
    run.tracer = note_height;
    run.tracer_context = deepest;
    RunResult result = machine_run(machine, &run);
    note_height(deepest, result.pc, result.stack, result.height);
    return result;
}

TEST(verified_programs_never_underflow_nor_pass_their_depth) {
    enum { TRIALS = 100000 };
    Random random = {{1}};
    Machine *machine = machine_new();
    Program program = {0};
    int depth_reached = 0;
    int underflows_refused = 0;
    for (int i = 0; i < TRIALS; i++) {
        Word arguments[] = {word_from(random_below(&random, 2)), random_word(&random)};
        Run run = {&program, arguments, .argument_count = random_below(&random, 3)};
        random_program(&random, run.argument_count, &program);
        uint32_t deepest;
        RunResult result = run_watched(machine, run, &deepest);
        if (result.status != RUN_OK) assert_int_equal(result.writes->count, 0);

        uint32_t proved;
        if (!verify(&program, run.argument_count, &proved, NULL)) {
            underflows_refused += result.status == RUN_STACK_UNDERFLOW;
            continue;
        }
        assert_int_not_equal(result.status, RUN_STACK_UNDERFLOW);
        assert_int_not_equal(result.status, RUN_STACK_OVERFLOW);
        assert_in_range(deepest, 0, proved);
        depth_reached += deepest == proved;
    }
    /* Else a verifier that refused everything, or overstated every depth, would pass. */
    assert_true(depth_reached > TRIALS / 4);
    assert_true(underflows_refused > TRIALS / 100);
    program_free(&program);
    machine_free(machine);
}

static void assert_same_code(const Program *a, const Program *b) {
    assert_int_equal(a->length, b->length);
    for (uint32_t pc = 0; pc < a->length; pc++) {
        const Instruction *x = &a->code[pc];
        const Instruction *y = &b->code[pc];
        assert_int_equal(x->opcode, y->opcode);
        switch (opcode_info[x->opcode].operand) {
        case OPERAND_NONE: break;
        case OPERAND_WORD: assert_true(word_equal(x->word, y->word)); break;
        case OPERAND_TARGET: assert_int_equal(x->target, y->target); break;
        case OPERAND_FUNCTION: assert_int_equal(x->function, y->function); break;
        }
    }
    assert_int_equal(a->function_count, b->function_count);
    for (uint32_t i = 0; i < a->function_count; i++)
        assert_memory_equal(&a->functions[i], &b->functions[i], offsetof(Function, name));
}

TEST(assembling_undoes_disassembling) {
    Random random = {{2}};
    Program original = {0};
    for (int i = 0; i < 5000; i++) {
        random_program(&random, 1, &original);
        Buffer text = to_assembly(&original);
        Program copy = from_assembly(text.bytes);
        assert_same_code(&original, &copy);
        program_free(&copy);
        free(text.bytes);
    }
    program_free(&original);
}

TEST(bytecode_reads_back_whole_and_no_prefix_does) {
    Random random = {{3}};
    Program original = {0};
    Program copy = {0};
    for (int i = 0; i < 2000; i++) {
        random_program(&random, 1, &original);
        Buffer binary = to_bytecode(&original);
        assert_true(bytecode_read((uint8_t *)binary.bytes, binary.size, &copy, NULL));
        assert_same_code(&original, &copy);
        for (size_t size = 0; size < binary.size; size++) {
            Diagnostic why;
            assert_false(bytecode_read((uint8_t *)binary.bytes, size, &copy, &why));
            assert_contains(why.text, "truncated");
        }
        free(binary.bytes);
    }
    program_free(&original);
    program_free(&copy);
}

static void damage(Random *random, Buffer buffer) {
    if (buffer.size == 0) return;
    buffer.bytes[random_below(random, (uint32_t)buffer.size)] ^= 1 << random_below(random, 8);
}

TEST(damaged_files_are_refused_with_a_place_or_run_safely) {
    Random random = {{4}};
    Machine *machine = machine_new();
    Program program = {0};
    for (int i = 0; i < 10000; i++) {
        random_program(&random, 0, &program);
        bool is_text = i % 2;
        Buffer file = is_text ? to_assembly(&program) : to_bytecode(&program);
        damage(&random, file);
        Diagnostic why;
        if (is_text ? assemble(file.bytes, file.size, &program, &why)
                    : bytecode_read((uint8_t *)file.bytes, file.size, &program, &why))
            machine_run(machine, &(Run){.program = &program, .gas = 200});
        else
            assert_true(why.line || strstr(why.text, "byte ") || strstr(why.text, "pc "));
        free(file.bytes);
    }
    program_free(&program);
    machine_free(machine);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(verified_programs_never_underflow_nor_pass_their_depth),
        cmocka_unit_test(assembling_undoes_disassembling),
        cmocka_unit_test(bytecode_reads_back_whole_and_no_prefix_does),
        cmocka_unit_test(damaged_files_are_refused_with_a_place_or_run_safely),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
