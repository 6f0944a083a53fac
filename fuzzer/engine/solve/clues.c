#include "fuzzer/engine/solve/clues.h"

#include <xxhash.h>

#include "fuzzer/engine/execute/comparison.h"
#include "fuzzer/engine/mutate/encoding.h"
#include "fuzzer/engine/solve/record_edits.h"
#include "fuzzer/engine/syntax/lexeme.h"
#include "instrument/mix.h"

typedef struct {
    Clues *clues;
    const Record *record;
    const Comparison *comparison;
} Collector;

uint64_t word_hash(Bytes word) {
    return XXH3_64bits(word.data, word.size);
}

/* The same place in the guest, with the same outcome. A number is no part of it, as that may be
 * another field's, and so change without end. */
static uint64_t clue_id(const Comparison *comparison, ClueKind kind, Bytes word) {
    uint64_t id = mix(comparison->key + kind, word_hash(word));
    if (kind == CLUE_KEY) return id;
    int order = (comparison->a > comparison->b) - (comparison->a < comparison->b);
    return mix(id + MIN(comparison->turn, DISTINCT_CLUE_TURNS), kind == CLUE_WORD ? 0 : order);
}

static void add(const Collector *collector, ClueKind kind, const Item *item, Bytes word,
                int64_t number) {
    Clues *clues = collector->clues;
    if (clues->count == MOST_CLUES) return;
    size_t alike = 0;
    for (const Clue *old = clues->items; old < clues->items + clues->count; old++) {
        if (old->kind != kind || old->number != number || !bytes_equal(old->word, word)) continue;
        bool is_same = kind == CLUE_KEY ? old->item->parent == item->parent : old->item == item;
        if (is_same || ++alike == MOST_ALIKE_CLUES) return;
    }
    uint64_t id = clue_id(collector->comparison, kind, word);
    Clue *clue = &clues->items[clues->count++];
    *clue = (Clue){kind, item, id, number, .word = {clue->spelling, word.size}};
    bytes_move(clue->spelling, word.data, word.size);
}

/* A word that is one of the record's values came from there, and not from the guest. */
static bool is_missing_key(const Record *record, const Item *beside, Bytes word) {
    for (const Item *item = record->items; item < record->items + record->count; item++)
        if (bytes_equal(record_part(record, item_content(item)), word) ||
            (item->parent == beside->parent && bytes_equal(record_part(record, item->key), word)))
            return false;
    return is_plain_key(word) && !bytes_equal(word, bytes_of_text(STAND_IN_KEY));
}

/* Outside brackets, strings need no quotes. */
static bool is_string(const Item *item) {
    return item->kind == VALUE_QUOTED ||
           (item->kind == VALUE_BARE && item->has_key && item->parent == NO_ITEM);
}

/* A guest that parses the text itself compares its characters with quotes and line ends. */
static bool needs_no_escape(Bytes word) {
    for (size_t i = 0; i < word.size; i++)
        if (word.data[i] < ' ' || word.data[i] == '"' || word.data[i] == '\\') return false;
    return true;
}

static bool is_letter(Bytes word) {
    return word.size == 1 && is_word_byte(*word.data) && !is_digit(*word.data);
}

/* In a look-up, the first operand is the key that was asked for. */
static void see_words(const Collector *collector, Bytes seen, Bytes wanted, bool seen_is_first) {
    const Record *record = collector->record;
    if (wanted.size > LONGEST_WORD) return;
    /* One character against another is most likely a parser at work, but `x` and `y` are keys. */
    if (seen.size <= 1 && wanted.size <= 1 && !(is_letter(seen) && is_letter(wanted))) return;
    const Item *end = record->items + record->count;
    bool is_key = false;
    for (const Item *item = record->items; item < end; item++) {
        if (!item->has_key || !bytes_equal(record_part(record, item->key), seen)) continue;
        is_key = true;
        /* A line whose own key the guest looks up is a command, and no field. Commands are better
         * left to the solver and the pair stage, since their order matters. */
        if (seen_is_first && item->parent == NO_ITEM) continue;
        /* Trimming leaves empty keys in many tables, so one does not tell which table it was. */
        if (seen.size && is_missing_key(record, item, wanted))
            add(collector, CLUE_KEY, item, wanted, 0);
    }
    if (is_key || !needs_no_escape(wanted)) return;
    for (const Item *item = record->items; item < end; item++)
        if (is_string(item) && bytes_equal(record_part(record, item_content(item)), seen))
            add(collector, CLUE_WORD, item, wanted, 0);
}

/* An adapter may report a fraction as its whole part. */
static bool spells(Bytes text, Bytes digits) {
    return bytes_common_prefix(text, digits) == digits.size &&
           (text.size == digits.size || text.data[digits.size] == '.');
}

static void see_numbers(const Collector *collector, int64_t seen, int64_t wanted) {
    const Record *record = collector->record;
    Spelling digits = spell_number(seen, sizeof seen, DECIMAL);
    bool may_be_size = wanted >= 0 && wanted < LONGEST_RESIZED_VALUE;
    for (const Item *item = record->items; item < record->items + record->count; item++) {
        if (!item->has_key && item->parent == NO_ITEM && item->kind != VALUE_GROUP) continue;
        Bytes content = record_part(record, item_content(item)), none = bytes_of_text("");
        if (item->kind != VALUE_GROUP && spells(content, spelling_bytes(&digits)))
            add(collector, CLUE_NUMBER, item, none, wanted);
        bool is_list = item->kind == VALUE_GROUP && item->count && !item[1].has_key;
        if (may_be_size && (is_list || is_string(item)) && seen &&
            item_size(item) == (uint64_t)seen)
            add(collector, CLUE_SIZE, item, none, wanted);
    }
}

/* An adapter may report the sizes of some strings, and then the strings. Those sizes are no clue.
 */
static bool is_of_sizes(const ComparisonLog *log, uint32_t index) {
    const Comparison *sizes = log_at(log, index);
    uint32_t end = MIN(log_count(log), index + SIZE_REPORT_REACH);
    for (uint32_t later = index + 1; later < end; later++) {
        const Comparison *strings = log_at(log, later);
        if (strings->kind == COMPARE_BYTES && sizes->a == strings->a_size &&
            sizes->b == strings->b_size)
            return true;
    }
    return false;
}

void clues_collect(Clues *clues, const Record *record, const ComparisonLog *log) {
    clues->count = 0;
    uint32_t count = log_count(log), oldest = count - MIN(count, CLUE_COMPARISONS);
    for (uint32_t index = count; index-- > oldest && clues->count < MOST_CLUES;) {
        const Comparison *comparison = log_at(log, index);
        const Collector collector = {clues, record, comparison};
        if (!comparison->by_guest) continue;
        if (comparison->kind == COMPARE_BYTES) {
            if (comparison->equal) continue;
            Bytes a = comparison_a(log, comparison), b = comparison_b(log, comparison);
            see_words(&collector, b, a, false);
            see_words(&collector, a, b, true);
        } else if (!is_of_sizes(log, index)) {
            int64_t a = integer_signed(comparison->a, comparison->a_size);
            int64_t b = integer_signed(comparison->b, comparison->a_size);
            see_numbers(&collector, a, b);
            see_numbers(&collector, b, a);
        }
    }
}

bool clues_have(const Clues *clues, uint64_t id) {
    for (size_t i = 0; i < clues->count; i++)
        if (clues->items[i].id == id) return true;
    return false;
}
