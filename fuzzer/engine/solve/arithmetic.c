/* Solves a goal whose operand is computed from a field of the input, by guessing the kind of
 * function: a line, as in 3 * x + 7, or one that is linear in the bits, as a CRC is. */
#include "fuzzer/engine/solve/internal.h"

enum { MOST_DIGITS = 18 };

typedef struct {
    Solver *solver;
    Goal *goal;
    Span place;
    Encoding encoding;
    unsigned width;
    uint64_t value; /* in the base input */
} Field;

static Reading try_value(const Field *field, uint64_t value) {
    return attempt_number(field->solver, field->goal, field->place, value, field->width,
                          field->encoding);
}

/* The comparison may be < or >, so a solution's neighbours are tried too. */
static bool try_solution(const Field *field, uint64_t value) {
    if (!reading_is_met(try_value(field, value))) return false;
    try_value(field, value - 1);
    try_value(field, value + 1);
    return true;
}

/* Modulo 2^64, by Newton's method: each round doubles the number of correct bits. */
static uint64_t inverse_of_odd(uint64_t odd) {
    uint64_t inverse = odd;
    for (int round = 0; round < 5; round++) inverse *= 2 - odd * inverse;
    return inverse;
}

/* Solves slope * step = gap in numbers of `width` bytes, for steps of 2^bit. */
static bool follow_line(const Field *field, unsigned bit, uint64_t slope, uint64_t gap,
                        unsigned width) {
    uint64_t mask = integer_mask(width);
    if (!(slope & mask)) return false;
    unsigned twos = __builtin_ctzll(slope);
    uint64_t step = ((gap & mask) >> twos) * inverse_of_odd((slope & mask) >> twos);
    return try_solution(field, (field->value + (step << bit)) & (bit ? UINT64_MAX : mask >> twos));
}

static bool solve_as_line(const Field *field) {
    const Goal *goal = field->goal;
    /* The lowest bit that counts: the field may be shifted or divided first. Flipping it never
     * carries. */
    unsigned bit = 0, bits = field->solver->effort == SOLVE_THOROUGH ? 8 * MIN(field->width, 4) : 1;
    Reading next;
    while (!reading_has_moved(goal, next = try_value(field, field->value ^ 1ULL << bit)))
        if (!next.reached || ++bit == bits) return false;
    uint64_t gap = goal->base.b - goal->base.a, slope = gap - (next.b - next.a);
    if (field->value >> bit & 1) slope = -slope;
    /* The guest may compute in fewer bits than the host compares. */
    return follow_line(field, bit, slope, gap, goal->width) ||
           (field->width < goal->width && follow_line(field, bit, slope, gap, field->width)) ||
           (field->width < 4 && goal->width > 4 && follow_line(field, bit, slope, gap, 4));
}

static uint64_t effect_of_flipping(const Field *field, uint64_t bits, bool *reached) {
    Reading reading = try_value(field, field->value ^ bits);
    *reached &= reading.reached;
    return reading.a ^ reading.b ^ field->goal->base.a ^ field->goal->base.b;
}

typedef struct {
    uint64_t effect, flips;
} Row;

/* `rows` is indexed by an effect's highest bit. */
static Row reduce(const Row rows[64], Row row) {
    for (Row pivot; row.effect && (pivot = rows[bit_length(row.effect) - 1]).effect;)
        row = (Row){row.effect ^ pivot.effect, row.flips ^ pivot.flips};
    return row;
}

/* XORs, shifts, rotations and CRCs: Gaussian elimination over the field's bits. */
static bool solve_as_bit_linear(const Field *field) {
    Row rows[64] = {{0}};
    bool reached = true;
    uint64_t predicted = effect_of_flipping(field, 0xff, &reached);
    for (unsigned bit = 0; bit < 8 * field->width && reached; bit++) {
        Row row = {effect_of_flipping(field, 1ULL << bit, &reached), 1ULL << bit};
        predicted ^= row.effect;
        if (bit == 7 && predicted) return false;
        row = reduce(rows, row);
        if (row.effect) rows[bit_length(row.effect) - 1] = row;
    }
    Row left = reduce(rows, (Row){field->goal->base.a ^ field->goal->base.b, 0});
    return reached && !left.effect && try_solution(field, field->value ^ left.flips);
}

static bool solve_field(Solver *solver, Goal *goal, Span place, Encoding encoding) {
    Bytes base = input_bytes(&solver->base);
    Field field = {solver, goal, place, encoding, place.end - place.begin, 0};
    if (encoding == DECIMAL) {
        field.width = 8;
        field.value = decimal_value(base, place);
    } else {
        field.value = integer_load(base.data + place.begin, field.width, encoding == BIG_END);
    }
    if (solve_as_line(&field) || try_solution(&field, field.value ^ goal->base.a ^ goal->base.b))
        return true;
    /* For one byte, a sweep is surer. */
    return field.width > 1 && solver->effort == SOLVE_THOROUGH && encoding == LITTLE_END &&
           solve_as_bit_linear(&field);
}

static bool solve_run(Solver *solver, Goal *goal, Span run) {
    Span digits = decimal_around(input_bytes(&solver->base), run.begin);
    if (digits.end >= run.end && digits.end - digits.begin <= MOST_DIGITS &&
        solve_field(solver, goal, digits, DECIMAL))
        return true;
    /* Of a long run, either end may hold the bytes that count most. */
    Span head = {run.begin, MIN(run.begin + 8, run.end)},
         tail = {run.end - (head.end - head.begin), run.end};
    bool is_long = head.end < run.end;
    return solve_field(solver, goal, tail, LITTLE_END) ||
           (run.end - run.begin > 1 && solve_field(solver, goal, head, BIG_END)) ||
           (is_long && (solve_field(solver, goal, tail, BIG_END) ||
                        solve_field(solver, goal, head, LITTLE_END)));
}

/* Each run of adjacent sources is taken for a field, the last first. */
void solve_by_arithmetic(Solver *solver, Goal *goal) {
    size_t left = goal->source_count;
    for (int fields = 0; left > 0 && fields < MOST_FIELDS; fields++) {
        Span run = {goal->sources[left - 1], goal->sources[left - 1] + 1};
        while (--left > 0 && goal->sources[left - 1] == run.begin - 1) run.begin--;
        if (solve_run(solver, goal, run)) return;
    }
}
