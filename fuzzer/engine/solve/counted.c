/* Replaces a string that is preceded by its size, and corrects that size. The string may lie in
 * records that are preceded by their sizes too, which are called its enclosures. */
#include "fuzzer/engine/solve/internal.h"

enum { WIDEST_SIZE = 4, MOST_ENCLOSURES = 3, FARTHEST = UINT8_MAX + WIDEST_SIZE };

/* Finds a small size by its low byte, whatever its width and order. Returns SIZE_MAX for none. */
static size_t find_own_size(Bytes text, Span place) {
    for (size_t back = 1; back <= MIN(place.begin, WIDEST_SIZE); back++) {
        uint8_t byte = text.data[place.begin - back];
        if (byte == place.end - place.begin) return place.begin - back;
        if (byte) break;
    }
    return SIZE_MAX;
}

/* The nearest bytes that, taken for sizes, would reach over the place and stay in the input. */
static size_t find_enclosures(Bytes text, size_t before, Span place,
                              size_t found[MOST_ENCLOSURES]) {
    size_t count = 0;
    for (size_t at = before; at-- > before - MIN(before, FARTHEST) && count < MOST_ENCLOSURES;) {
        size_t end = at + text.data[at];
        if (text.data[at] && end + WIDEST_SIZE >= place.end && end <= text.size)
            found[count++] = at;
    }
    return count;
}

bool rewrite_counted(Solver *solver, Goal *goal, Span place, Bytes text) {
    Bytes base = input_bytes(&solver->base);
    size_t own = find_own_size(base, place), enclosures[MOST_ENCLOSURES];
    uint8_t growth = text.size - (place.end - place.begin);
    if (own == SIZE_MAX || !growth) return false;
    size_t count = find_enclosures(base, own, place, enclosures);
    for (unsigned left_out = 0; left_out < 1U << count; left_out++) {
        Input *draft = draft_from_base(solver);
        input_replace(draft, place.begin, place.end - place.begin, text);
        draft->data[own] += growth;
        for (size_t i = 0; i < count; i++)
            draft->data[enclosures[i]] += left_out >> i & 1 ? 0 : growth;
        if (reading_is_equal_strings(attempt_goal(solver, goal))) return true;
    }
    return false;
}

/* An empty string has no bytes to be found by, but its size is a zero. */
bool fill_counted(Solver *solver, Goal *goal, Bytes text) {
    enum { MOST_ZEROS = 3 };
    size_t zeros = 0;
    for (size_t at = solver->base.size; at > 0 && zeros < MOST_ZEROS; at--) {
        if (solver->base.data[at - 1]) continue;
        if (rewrite_counted(solver, goal, (Span){at, at}, text)) return true;
        zeros++;
    }
    return false;
}
