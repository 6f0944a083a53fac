/* The solver alone, with no mutation to help it, on checks that report as a traced host would. */
#include "fuzzer/engine/solve/solver.h"
#include "instrument/callbacks.h"
#include "tests/fuzzer/engine.h"

enum { SIZE = 24, SEEDS = 20 };

/* A function of the input, which must equal `wanted`. */
typedef uint64_t Operand(Bytes input);

typedef struct {
    Operand *operand;
    uint64_t wanted;
    size_t attempts, allowed;
    bool is_met;
} Check;

static AttemptResult attempt(void *context, Bytes input, Logging logging) {
    Check *check = context;
    if (++check->attempts > check->allowed) return ATTEMPT_REFUSED;
    uint64_t value = input.size >= SIZE ? check->operand(input) : 0;
    coverage_map.run = (Run){0};
    if (logging) map_begin_logging(true);
    __sanitizer_cov_trace_cmp8(value, check->wanted);
    coverage_map.run.logs_host = false; /* a sanitizer would log the solver's own calls of memcmp */
    check->is_met |= value == check->wanted;
    return value == check->wanted ? ATTEMPT_FOUND : ATTEMPT_NOTHING_NEW;
}

/* The wanted value is that of a random input, so there is always a solution. */
static Check solve_once(Arena *arena, Operand *operand, SolveEffort effort, uint64_t seed,
                        size_t allowed) {
    Rng rng = rng_from_seed(seed);
    uint8_t start[SIZE], solution[SIZE];
    for (size_t i = 0; i < SIZE; i++) start[i] = rng_next(&rng), solution[i] = rng_next(&rng);
    Check check = {operand, operand(BYTES_OF(solution)), .allowed = allowed};
    Settings settings = settings_default();
    settings.max_len = 256;
    Solver *solver = solver_create(arena, &settings, &coverage_map, attempt, &check);
    solve(solver, &(Entry){.input = BYTES_OF(start), .change = {0, 1}}, effort, &rng);
    return check;
}

static int times_solved(Arena *arena, Operand *operand, SolveEffort effort) {
    int solved = 0;
    for (int seed = 0; seed < SEEDS; seed++)
        solved += solve_once(arena, operand, effort, seed, SIZE_MAX).is_met;
    return solved;
}

static uint64_t little_endian(Bytes input) {
    return integer_load(input.data + 13, 4, false);
}

static uint64_t big_endian(Bytes input) {
    return integer_load(input.data + 13, 4, true);
}

static uint64_t line(Bytes input) {
    return little_endian(input) * 12345 + 678;
}

static uint64_t xorshift(Bytes input) {
    uint32_t word = little_endian(input);
    word ^= word << 13;
    return word ^ word >> 17;
}

static uint64_t square(Bytes input) {
    return (little_endian(input) >> 12) * (little_endian(input) >> 12);
}

static uint64_t table(Bytes input) {
    return mix(input.data[13], 0) >> 32;
}

static uint64_t hash(Bytes input) {
    return mix(little_endian(input), big_endian(input)) >> 8;
}

ENGINE_TEST(a_quick_try_copies_values) {
    assert_int_equal(times_solved(arena, little_endian, SOLVE_QUICK), SEEDS);
    assert_int_equal(times_solved(arena, big_endian, SOLVE_QUICK), SEEDS);
}

ENGINE_TEST(a_thorough_try_inverts_functions) {
    Operand *const operands[] = {line, xorshift, table};
    for (size_t i = 0; i < COUNT_OF(operands); i++) {
        assert_true(times_solved(arena, operands[i], SOLVE_QUICK) < SEEDS / 2);
        assert_int_equal(times_solved(arena, operands[i], SOLVE_THOROUGH), SEEDS);
    }
}

/* No formula inverts this one. Trying each byte's values in turn can get stuck near the answer. */
ENGINE_TEST(a_thorough_try_usually_descends_a_curve) {
    assert_true(times_solved(arena, square, SOLVE_QUICK) < SEEDS / 2);
    assert_true(times_solved(arena, square, SOLVE_THOROUGH) >= SEEDS * 3 / 4);
}

ENGINE_TEST(the_solver_gives_up_on_a_hash) {
    Check check = solve_once(arena, hash, SOLVE_THOROUGH, 1, SIZE_MAX);
    assert_false(check.is_met);
    assert_in_range(check.attempts, 256, 20000);
}

ENGINE_TEST(the_solver_stops_soon_after_it_is_refused) {
    assert_in_range(solve_once(arena, hash, SOLVE_THOROUGH, 1, 50).attempts, 51, 55);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_quick_try_copies_values),
        cmocka_unit_test(a_thorough_try_inverts_functions),
        cmocka_unit_test(a_thorough_try_usually_descends_a_curve),
        cmocka_unit_test(the_solver_gives_up_on_a_hash),
        cmocka_unit_test(the_solver_stops_soon_after_it_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
