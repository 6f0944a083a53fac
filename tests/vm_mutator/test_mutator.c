/* Follows seeded chains of mutation, and has the real verifier judge each link. */
#include <stdlib.h>
#include <string.h>

#include "tests/vm/support.h"
#include "vm/bytecode.h"
#include "vm/mutator/mutator.h"
#include "vm/verify.h"

enum { CAPACITY = 4096, CHAINS = 8, CHAIN_LENGTH = 40, MUTANTS = 20000 };

typedef struct {
    uint8_t bytes[CAPACITY];
    size_t size;
} Input;

typedef struct {
    unsigned made, accepted, changed;
} Tally;

static struct {
    Tally mutants, crossovers, flawed;
    unsigned opcodes[OPCODE_COUNT], loops, nested_calls, engine_calls;
    uint32_t depth;
} seen;

static Program program;

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size) {
    assert_in_range(size, 1, max_size);
    seen.engine_calls++;
    data[0]++;
    return size;
}

static bool equal(const Input *a, const Input *b) {
    return a->size == b->size && !memcmp(a->bytes, b->bytes, a->size);
}

static bool is_accepted(const Input *input) {
    uint32_t depth;
    if (!bytecode_read(input->bytes, input->size, &program, NULL) ||
        !verify(&program, MUTATOR_ARGUMENTS, &depth, NULL))
        return false;
    if (depth > seen.depth) seen.depth = depth;
    return true;
}

static void note_constructs(void) {
    for (uint32_t pc = 0; pc < program.length; pc++) {
        const Instruction *in = &program.code[pc];
        seen.opcodes[in->opcode]++;
        seen.loops += in->opcode == OP_JMP && in->target < pc;
        seen.nested_calls += in->opcode == OP_CALL && pc >= program.functions[MAIN_CODE].end;
    }
}

static Input mutate(Input input, size_t max_size, unsigned seed) {
    input.size = LLVMFuzzerCustomMutator(input.bytes, input.size, max_size, seed);
    return input;
}

static Input cross(const Input *a, const Input *b, size_t max_size, unsigned seed) {
    Input out = {0};
    out.size =
        LLVMFuzzerCustomCrossOver(a->bytes, a->size, b->bytes, b->size, out.bytes, max_size, seed);
    return out;
}

static void extend(Input *chain, const Input *donor, unsigned seed) {
    Input child = donor ? cross(chain, donor, CAPACITY, seed) : mutate(*chain, CAPACITY, seed);
    if (!child.size) return;
    Tally *meant_valid = donor ? &seen.crossovers : &seen.mutants;
    Tally *tally = mutator_means_flaw(seed) ? &seen.flawed : meant_valid;
    tally->made++;
    tally->changed += !equal(chain, &child);
    if (is_accepted(&child)) {
        tally->accepted++;
        note_constructs();
    }
    *chain = child;
}

static int follow_chains(__attribute__((unused)) void **state) {
    static Input chains[CHAINS];
    Random random = {{1}};
    for (unsigned seed = 0; seed < MUTANTS; seed++) {
        Input *chain = &chains[random_below(&random, CHAINS)];
        const Input *donor = &chains[random_below(&random, CHAINS)];
        if (random_below(&random, CHAIN_LENGTH) == 0) chain->size = 0;
        extend(chain, random_below(&random, 4) ? NULL : donor, seed);
    }
    return 0;
}

static unsigned percent_accepted(const char *name, Tally tally) {
    print_message("%s: %u of %u accepted\n", name, tally.accepted, tally.made);
    assert_true(tally.changed > tally.made * 9 / 10);
    return 100 * tally.accepted / tally.made;
}

TEST(what_is_meant_to_be_valid_passes_the_verifier) {
    assert_in_range(percent_accepted("mutants", seen.mutants), 90, 100);
    assert_in_range(percent_accepted("crossovers", seen.crossovers), 90, 100);
}

TEST(a_tenth_is_flawed_and_refused) {
    assert_in_range(seen.flawed.made, MUTANTS / 12, MUTANTS / 8);
    assert_in_range(percent_accepted("almost valid", seen.flawed), 0, 10);
}

TEST(every_construct_occurs) {
    for (int opcode = 0; opcode < OPCODE_COUNT; opcode++)
        if (!seen.opcodes[opcode]) fail_msg("no program has %s", opcode_info[opcode].name);
    assert_true(seen.loops > 0);
    assert_true(seen.nested_calls > 0);
    assert_true(seen.engine_calls > 0);
    assert_true(seen.depth > 1000);
}

TEST(output_keeps_to_the_size_limit) {
    for (size_t limit = 0; limit < 100; limit++) {
        Input input = {0};
        for (unsigned seed = 0; seed < 20; seed++) {
            Input crossed = cross(&input, &input, limit, seed);
            input = mutate(input, limit, seed);
            assert_true(input.size <= limit && crossed.size <= limit);
            assert_int_equal(input.bytes[limit] | crossed.bytes[limit], 0);
        }
    }
}

TEST(a_seed_always_gives_the_same_program_even_from_junk) {
    const Input junk = {"not bytecode", 12};
    for (unsigned seed = 0; seed < 500; seed++) {
        Input first = mutate(junk, CAPACITY, seed);
        mutate(first, CAPACITY, seed + 1);
        Input second = mutate(junk, CAPACITY, seed);
        assert_true(equal(&first, &second));
        assert_true(mutator_means_flaw(seed) || is_accepted(&first));
    }
}

/* Last, because there is no way back. */
TEST(bytes_can_be_left_to_the_engine) {
    mutator_choose_bytes();
    Input mutant = mutate((Input){"abc", 3}, CAPACITY, 1);
    assert_true(equal(&mutant, &(Input){"bbc", 3}));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_is_meant_to_be_valid_passes_the_verifier),
        cmocka_unit_test(a_tenth_is_flawed_and_refused),
        cmocka_unit_test(every_construct_occurs),
        cmocka_unit_test(output_keeps_to_the_size_limit),
        cmocka_unit_test(a_seed_always_gives_the_same_program_even_from_junk),
        cmocka_unit_test(bytes_can_be_left_to_the_engine),
    };
    return cmocka_run_group_tests(tests, follow_chains, NULL);
}
