/* Finds one operand of a comparison in the input, and writes the other operand in its place. */
#include "fuzzer/engine/solve/internal.h"
#include "fuzzer/engine/syntax/outline.h"

enum {
    GUESS = MAP_OPERAND_SIZE + 1 /* the least distance of a place with no source */
};

typedef struct {
    size_t count;
    struct {
        size_t at, size, distance;
    } best[MOST_PLACES];
} Places;

static size_t sources_within(const Goal *goal, size_t at, size_t size) {
    size_t count = 0;
    for (size_t i = 0; i < goal->source_count; i++) count += goal->sources[i] - at < size;
    return count;
}

/* Probing finds the sources of only one part of a long operand. In a run of equal bytes the operand
 * seems to be at many places, and only the offset of that part tells the right one. */
static bool is_aligned(const Goal *goal, size_t at, size_t size) {
    size_t offset = goal->sources[0] - at;
    return goal->comparison.kind != COMPARE_BYTES || offset == goal->part ||
           offset + goal->part + goal->width == size;
}

static void insert_place(Places *places, size_t at, size_t size, size_t distance) {
    size_t slot = places->count;
    places->count += places->count < MOST_PLACES;
    for (; slot > 0; slot--) {
        __auto_type better = places->best[slot - 1];
        if (better.size > size || (better.size == size && better.distance <= distance)) break;
        if (slot < MOST_PLACES) places->best[slot] = better;
    }
    if (slot < MOST_PLACES) places->best[slot] = (__typeof__(*places->best)){at, size, distance};
}

/* Returns the longest matches of at least `least` bytes. Among equals it prefers those with the
 * most known sources, and then those nearest to the input's end or to the focus. */
static Places find_places(const Solver *solver, const Goal *goal, Bytes seen, size_t least) {
    Bytes text = input_bytes(&solver->base);
    Places places = {.count = 0};
    bool is_distinctive = goal->comparison.by_guest && seen.size >= DISTINCTIVE_SIZE;
    if (!goal->source_count && !solver->guesses && !is_distinctive) return places;
    for (size_t at = 0; (at = bytes_find(text, at, bytes_slice(seen, 0, least))) != SIZE_MAX;
         at++) {
        size_t size = bytes_common_prefix(bytes_slice(text, at, text.size - at), seen);
        size_t from_focus = MAX(at, solver->focus.end) - MIN(at, solver->focus.end);
        size_t sources = sources_within(goal, at, size);
        if (sources)
            insert_place(&places, at, size, size - sources + !is_aligned(goal, at, size));
        else if (is_distinctive && size == seen.size)
            insert_place(&places, at, size, GUESS - 1);
        else if (solver->effort == SOLVE_QUICK && solver->guesses)
            insert_place(&places, at, size, GUESS + MIN(from_focus, text.size - at));
    }
    return places;
}

/* Only a wrong guess counts against the allowance of guesses. */
static bool was_right(Solver *solver, Reading reading, size_t distance) {
    if (!reading_is_met(reading) && distance >= GUESS && solver->guesses) solver->guesses--;
    return reading_is_met(reading);
}

static bool copy_spelled(Solver *solver, Goal *goal, uint64_t seen, uint64_t wanted, unsigned width,
                         Encoding encoding) {
    Spelling spelling = spell_number(seen, width, encoding);
    Places places = find_places(solver, goal, spelling_bytes(&spelling), spelling.size);
    for (size_t i = 0; i < places.count; i++) {
        Span place = {places.best[i].at, places.best[i].at + spelling.size};
        Reading reading = attempt_number(solver, goal, place, wanted, width, encoding);
        if (!was_right(solver, reading, places.best[i].distance)) continue;
        for (size_t n = 1; n < goal->case_count; n++)
            attempt_number(solver, goal, place, goal->cases[n], width, encoding);
        /* The comparison may be < or >. */
        for (int offset = -1; offset <= 1 && !goal->case_count; offset += 2)
            attempt_number(solver, goal, place, wanted + offset, width, encoding);
        return true;
    }
    return false;
}

static bool copy_number(Solver *solver, Goal *goal, uint64_t seen, uint64_t wanted) {
    unsigned width = MAX(number_width(seen, goal->width), number_width(wanted, goal->width));
    for (size_t n = 1; n < goal->case_count; n++)
        width = MAX(width, number_width(goal->cases[n], goal->width));
    for (; width <= goal->width; width = 1U << bit_length(width)) {
        if (copy_spelled(solver, goal, seen, wanted, width, LITTLE_END) ||
            (width > 1 && copy_spelled(solver, goal, seen, wanted, width, BIG_END)))
            return true;
        /* A wider field differs from this one only if it must hold sign bits. */
        if ((seen | wanted) <= integer_mask(width)) break;
    }
    return goal->width > 1 &&
           (copy_spelled(solver, goal, seen, wanted, goal->width, DECIMAL) ||
            (seen > 9 && copy_spelled(solver, goal, seen, wanted, goal->width, HEXADECIMAL)));
}

/* Two words with no gap between them are read as one, so this puts a gap before the new word. */
static bool write_apart(Solver *solver, Goal *goal, Span place, Bytes word) {
    if (!word.size || !place.begin || !is_word_byte(solver->base.data[place.begin - 1]) ||
        !is_word_byte(word.data[0]))
        return false;
    for (const char *gap = " \n"; *gap; gap++) {
        Input *draft = draft_from_base(solver);
        input_replace(draft, place.begin, place.end - place.begin, word);
        input_replace(draft, place.begin, 0, (Bytes){(const uint8_t *)gap, 1});
        if (reading_is_met(attempt_goal(solver, goal))) return true;
    }
    return false;
}

/* In text, an empty field lies between two delimiters; most likely where the input last changed. */
static bool fill_gap(Solver *solver, Goal *goal, Bytes word) {
    Bytes text = input_bytes(&solver->base);
    size_t tries = 0;
    for (size_t at = MIN(solver->focus.end + 2, text.size); at-- > 0 && tries < MOST_PLACES;) {
        if (is_word_byte(text.data[at]) || (at && is_word_byte(text.data[at - 1]))) continue;
        input_replace(draft_from_base(solver), at, 0, word);
        if (reading_is_met(attempt_goal(solver, goal))) return true;
        tries++;
    }
    return false;
}

static bool copy_string(Solver *solver, Goal *goal, Bytes seen, Bytes wanted) {
    Places places = find_places(solver, goal, seen, MIN(seen.size, 1));
    if (!seen.size) insert_place(&places, solver->base.size, 0, 0);
    for (size_t i = 0; i < places.count && places.best[i].size == places.best[0].size; i++) {
        size_t replaced = places.best[i].size == seen.size ? seen.size : wanted.size;
        Span place = {places.best[i].at, MIN(places.best[i].at + replaced, solver->base.size)};
        Reading reading = attempt_writing(solver, goal, place, wanted, false);
        if ((!reading_is_equal_strings(reading) && rewrite_counted(solver, goal, place, wanted)) ||
            was_right(solver, reading, places.best[i].distance) ||
            (!reading.reached && write_apart(solver, goal, place, wanted)))
            return true;
    }
    return !seen.size && (fill_counted(solver, goal, wanted) || fill_gap(solver, goal, wanted));
}

static Bytes reversed(Bytes bytes, uint8_t *into) {
    for (size_t i = 0; i < bytes.size; i++) into[i] = bytes.data[bytes.size - 1 - i];
    return (Bytes){into, bytes.size};
}

/* Operands of one size may be wide numbers: padded with zeros, and in either byte order. */
static bool copy_wide_number(Solver *solver, Goal *goal, Bytes seen, Bytes wanted) {
    size_t begin = 0, end = seen.size;
    while (begin < end && !(seen.data[begin] | wanted.data[begin])) begin++;
    while (begin < end && !(seen.data[end - 1] | wanted.data[end - 1])) end--;
    bool padded = end - begin < seen.size;
    seen = bytes_slice(seen, begin, end - begin);
    wanted = bytes_slice(wanted, begin, end - begin);
    uint8_t buffers[2][MAP_OPERAND_SIZE];
    return (padded && copy_string(solver, goal, seen, wanted)) ||
           copy_string(solver, goal, reversed(seen, buffers[0]), reversed(wanted, buffers[1]));
}

/* If the input holds this operand, the other is the guest's own word, and need not be sought. */
static bool is_inputs_word(const Solver *solver, const Goal *goal, Bytes operand) {
    return goal_is_guests_word(goal) && operand.size >= DISTINCTIVE_SIZE &&
           bytes_find(input_bytes(&solver->base), 0, operand) != SIZE_MAX;
}

static void copy_strings(Solver *solver, Goal *goal) {
    Bytes a = {goal->strings[0], MIN(goal->comparison.a_size, MAP_OPERAND_SIZE)};
    Bytes b = {goal->strings[1], MIN(goal->comparison.b_size, MAP_OPERAND_SIZE)};
    if (copy_string(solver, goal, a, b) || is_inputs_word(solver, goal, a) ||
        copy_string(solver, goal, b, a) || a.size != b.size)
        return;
    if (!copy_wide_number(solver, goal, a, b)) copy_wide_number(solver, goal, b, a);
}

void solve_by_copying(Solver *solver, Goal *goal) {
    if (goal->comparison.kind == COMPARE_BYTES)
        copy_strings(solver, goal);
    else if (!copy_number(solver, goal, goal->base.a, goal->base.b) &&
             goal->comparison.kind == COMPARE_VALUES)
        copy_number(solver, goal, goal->base.b, goal->base.a);
}
