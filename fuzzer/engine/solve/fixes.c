#include "fuzzer/engine/solve/fixes.h"

#include <xxhash.h>

#include "fuzzer/base/rng.h"
#include "fuzzer/engine/mutate/encoding.h"
#include "instrument/mix.h"

/* A fix's method is one of these plus an Encoding. */
enum {
    COPY = 0,
    RESIZE = ENCODING_COUNT,
    CANCEL = 2 * ENCODING_COUNT, /* the first of three: by XOR, by adding and by subtracting */
};

/* A rank is 0 for a fix that was right before. Otherwise it is one of these plus a distance. */
enum { FARTHEST = 1 << 8, SURE = 1, LIKELY = SURE + FARTHEST, GUESSED = LIKELY + FARTHEST };

typedef struct {
    Fixes *fixes;
    const FixHistory *history;
    Damage damage;
    uint64_t check, key;
    bool is_unlikely; /* to be a checksum, so only a fix that was right before is proposed */
} Proposer;

uint64_t check_id(const Comparison *comparison) {
    return mix(comparison->key, comparison->turn);
}

uint32_t check_operand(const ComparisonLog *log, const Comparison *comparison, bool second) {
    if (comparison->kind != COMPARE_BYTES) return mix(0, second ? comparison->b : comparison->a);
    Bytes operand = second ? comparison_b(log, comparison) : comparison_a(log, comparison);
    return XXH3_64bits(operand.data, operand.size);
}

/* A number is written in as few bytes as it needs, so only its low end stays in one place. */
static size_t anchor(const Fix *fix) {
    return fix->method % ENCODING_COUNT == BIG_END ? fix->place.end : fix->place.begin;
}

static uint64_t fix_id(const Fix *fix) {
    return mix(fix->check + fix->method, anchor(fix));
}

void fix_was_right(FixHistory *history, const Fix *fix, size_t input_size) {
    history->right[fix->check % REMEMBERED_FIXES] = (__typeof__(*history->right)){
        fix->check, anchor(fix), input_size - anchor(fix), fix->method};
}

void fix_was_wrong(FixHistory *history, const Fix *fix) {
    if (history->wrong_count < MOST_WRONG_FIXES)
        history->wrong[history->wrong_count++] = fix_id(fix);
}

static bool is_known_right(const FixHistory *history, const Fix *fix, size_t input_size) {
    __auto_type right = &history->right[fix->check % REMEMBERED_FIXES];
    return right->check == fix->check && right->method == fix->method &&
           (right->before == anchor(fix) || right->after == input_size - anchor(fix));
}

static bool is_known_wrong(const FixHistory *history, const Fix *fix) {
    uint64_t id = fix_id(fix);
    for (size_t i = 0; i < history->wrong_count; i++)
        if (history->wrong[i] == id) return true;
    return false;
}

static bool overlap(Span a, Span b) {
    return MAX(a.begin, b.begin) < MIN(a.end, b.end);
}

/* Checksums and lengths mostly stand at an end of the input, or close to what they cover. */
static size_t distance_from_landmarks(Damage damage, Span place) {
    size_t from_edit = place.end <= damage.edit.begin ? damage.edit.begin - place.end
                                                      : place.begin - damage.edit.end;
    return MIN(MIN(place.begin, damage.input.size - place.end), MIN(from_edit, FARTHEST - 2) + 1);
}

static void propose(const Proposer *proposer, Span place, Bytes text, unsigned method,
                    uint32_t rank) {
    Fixes *fixes = proposer->fixes;
    Fix fix;
    fix.place = place;
    fix.method = method;
    fix.check = proposer->check;
    fix.key = proposer->key;
    if (overlap(place, proposer->damage.edit)) return;
    bool is_right = is_known_right(proposer->history, &fix, proposer->damage.input.size);
    fix.rank = is_right ? 0 : rank + distance_from_landmarks(proposer->damage, place);
    if (fixes->count == MOST_PLACES && fix.rank >= fixes->best[MOST_PLACES - 1].rank) return;
    bool is_unlikely = proposer->is_unlikely && !proposer->damage.is_partly_fixed;
    if (!is_right && (is_unlikely || is_known_wrong(proposer->history, &fix))) return;
    bytes_move(fix.text, text.data, fix.size = text.size);
    size_t slot = MIN(fixes->count, MOST_PLACES - 1);
    fixes->count = slot + 1;
    for (; slot > 0 && fixes->best[slot - 1].rank > fix.rank; slot--)
        fixes->best[slot] = fixes->best[slot - 1];
    fixes->best[slot] = fix;
}

/* A single byte stands in many places by chance. */
static void propose_copies(const Proposer *proposer, Bytes stored, Bytes computed,
                           Encoding encoding) {
    for (size_t at = 0; (at = bytes_find(proposer->damage.input, at, stored)) != SIZE_MAX; at++)
        propose(proposer, (Span){at, at + stored.size}, computed, COPY + encoding,
                stored.size > 1 ? SURE : LIKELY);
}

/* Text may give a checksum a fixed number of digits. */
static void pad_digits(Spelling *digits, size_t size) {
    if (digits->size >= size) return;
    bytes_move(digits->data + size - digits->size, digits->data, digits->size);
    __builtin_memset(digits->data, '0', size - digits->size);
    digits->size = size;
}

static void propose_number(const Proposer *proposer, uint64_t stored, uint64_t computed,
                           unsigned size) {
    /* The high bytes that the two share need not be in the input. */
    unsigned width = howmany(bit_length((stored ^ computed) | 1), 8);
    width = MAX(width, MIN(number_width(stored, size), number_width(computed, size)));
    for (Encoding encoding = 0; encoding < ENCODING_COUNT; encoding++) {
        unsigned spelled = encoding >= DECIMAL ? 8 : width;
        Spelling from = spell_number(stored, spelled, encoding);
        Spelling to = spell_number(computed, spelled, encoding);
        if (encoding == HEXADECIMAL) {
            pad_digits(&from, to.size);
            pad_digits(&to, from.size);
        }
        if (encoding != BIG_END || width > 1)
            propose_copies(proposer, spelling_bytes(&from), spelling_bytes(&to), encoding);
    }
}

/* In `length + 6 == size` or `size - length == 6`, no operand is the stored length. But they are
 * apart by as much as the input has grown, and the length is a number that fits in the old size.
 * It is found by its low byte. */
static void propose_lengths(const Proposer *proposer) {
    Bytes input = proposer->damage.input;
    int64_t growth = proposer->damage.growth, old_size = (int64_t)input.size - growth;
    unsigned width = MAX(old_size, (int64_t)input.size) > UINT8_MAX ? 2 : 1;
    for (size_t at = 0; at + width <= input.size; at++)
        for (Encoding encoding = 0; encoding <= (width > 1 ? BIG_END : LITTLE_END); encoding++) {
            int64_t length = (int64_t)integer_load(input.data + at, width, encoding == BIG_END);
            if (length > old_size || length + growth < 0) continue;
            Spelling text = spell_number(length + growth, width, encoding);
            propose(proposer, (Span){at, at + width}, spelling_bytes(&text), RESIZE + encoding,
                    LIKELY + MIN(old_size - length, FARTHEST));
        }
}

/* In `sum of all bytes == 0`, and in `(stored ^ crc) == ~0`, which a compiler makes of
 * `stored == ~crc`, nothing shows where the checksum is. So the ends of the input are tried. */
static void propose_ends(const Proposer *proposer, const Comparison *broken) {
    Bytes input = proposer->damage.input;
    uint64_t a = broken->a, b = broken->b;
    unsigned size = broken->a_size, width = number_width(a ^ b, size);
    if ((b && b != integer_mask(size) && b != integer_mask(width)) || input.size <= width) return;
    const size_t ends[] = {0, input.size - width};
    for (const size_t *at = ends; at < ends + COUNT_OF(ends); at++)
        for (Encoding encoding = 0; encoding <= (width > 1 ? BIG_END : LITTLE_END); encoding++) {
            uint64_t stored = integer_load(input.data + *at, width, encoding == BIG_END);
            const uint64_t values[] = {stored ^ a ^ b, stored + (a - b), stored - (a - b)};
            for (unsigned i = 0; i < COUNT_OF(values); i++) {
                Spelling text = spell_number(values[i], width, encoding);
                propose(proposer, (Span){*at, *at + width}, spelling_bytes(&text),
                        CANCEL + i * ENCODING_COUNT + encoding, GUESSED + i);
            }
        }
}

/* The stored operand is the one that has kept its value. But a checksum that is read from the end
 * of the input moves as well when bytes are added there. */
static bool may_be_stored(Damage damage, const ComparisonLog *log, const Comparison *broken,
                          bool second, uint32_t held) {
    if (second && broken->kind == COMPARE_CONSTANT) return false;
    return damage.edit.begin == damage.edit.end || check_operand(log, broken, !second) != held;
}

static bool edit_touches(Damage damage, Bytes text) {
    if (!text.size) return true;
    size_t from = damage.edit.begin - MIN(damage.edit.begin, text.size - 1);
    return bytes_find(damage.input, from, text) < damage.edit.end;
}

static bool edit_touches_number(Damage damage, uint64_t value, unsigned size) {
    Spelling little = spell_number(value, number_width(value, size), LITTLE_END);
    Spelling big = spell_number(value, little.size, BIG_END);
    return edit_touches(damage, spelling_bytes(&little)) ||
           edit_touches(damage, spelling_bytes(&big));
}

/* An operand that the edit itself wrote was not computed. It is a keyword or a magic number. */
static void propose_for_strings(Proposer *proposer, const ComparisonLog *log,
                                const Comparison *broken, uint32_t held) {
    Bytes operands[] = {comparison_a(log, broken), comparison_b(log, broken)};
    for (int second = 0; second < 2; second++) {
        if (!may_be_stored(proposer->damage, log, broken, second, held)) continue;
        proposer->is_unlikely = edit_touches(proposer->damage, operands[!second]);
        propose_copies(proposer, operands[second], operands[!second], LITTLE_END);
    }
}

/* Numbers that are only slightly apart are counts or statuses, unless they follow the size. */
static void propose_for_numbers(Proposer *proposer, const ComparisonLog *log,
                                const Comparison *broken, uint32_t held) {
    Damage damage = proposer->damage;
    uint64_t operands[] = {broken->a, broken->b};
    int64_t gap = integer_signed(broken->a - broken->b, broken->a_size);
    bool follows_size = gap == damage.growth || gap == -damage.growth;
    bool is_slight = !follows_size && gap >= -SLIGHT_MISS && gap <= SLIGHT_MISS;
    for (int second = 0; second < 2; second++) {
        if (!may_be_stored(damage, log, broken, second, held)) continue;
        proposer->is_unlikely =
            is_slight ||
            (!follows_size && edit_touches_number(damage, operands[!second], broken->a_size));
        propose_number(proposer, operands[second], operands[!second], broken->a_size);
    }
    if (follows_size) {
        propose_lengths(proposer);
    } else if (broken->kind == COMPARE_CONSTANT) {
        proposer->is_unlikely = is_slight || edit_touches_number(damage, broken->a, broken->a_size);
        propose_ends(proposer, broken);
    }
}

void fixes_propose(Fixes *fixes, const FixHistory *history, Damage damage, const ComparisonLog *log,
                   const Comparison *broken, uint32_t held) {
    Proposer proposer = {fixes, history, damage, check_id(broken), broken->key, false};
    (broken->kind == COMPARE_BYTES ? propose_for_strings : propose_for_numbers)(&proposer, log,
                                                                                broken, held);
}
