/* Edits of a record that keep to the way in which it is written. Each is made in `draft`, which
 * must hold a copy of the record's text. */
#pragma once

#include "fuzzer/engine/syntax/record.h"

/* A guest's look-ups in a table show only if the table has a key. This one stands in until the
 * real keys are known. */
#define STAND_IN_KEY "zq"

static inline bool item_is_stand_in(const Record *record, const Item *item) {
    return bytes_equal(record_part(record, item->key), bytes_of_text(STAND_IN_KEY));
}

/* In a pattern, `$` is a string, `#` a number, `'` a quote and `@` the stand-in key. */
typedef struct {
    Bytes text;
    bool is_pattern;
} Value;

/* Returns the values of each type that may stand where this item does, and sets their count. */
const char *const *value_patterns(const Item *item, size_t *count);

/* Adds a field before `beside` and in its shape, or in its place if that is the stand-in. */
void record_add_field(Input *draft, const Record *record, const Item *beside, Bytes key,
                      Value value, Bytes delimiter);

void record_set_value(Input *draft, const Record *record, const Item *item, Value value);

/* Gives a string that many characters, or a list that many elements, by cutting it or repeating its
 * last. It must not be empty. */
void record_resize(Input *draft, const Record *record, const Item *item, size_t size);
