/* Reads text as a record: values, which may have keys and may be nested in brackets.
 *
 * It knows no format. `{"id": 7, "tags": ["a"]}`, `id=7;tag=a` and lines of `Id: 7` all have a key,
 * then `:` or `=`, then a value, and something that parts each field from the next. */
#pragma once

#include "fuzzer/base/bytes.h"

enum { MOST_ITEMS = 128, NO_ITEM = MOST_ITEMS };

typedef enum { VALUE_BARE, VALUE_QUOTED, VALUE_GROUP } ValueKind;

/* A field, or a value with no key, such as an element of a list. */
typedef struct {
    uint32_t begin; /* of its key's quote, or its key, or else its value */
    Span key;       /* without its quotes */
    Span value;     /* with its quotes or brackets */
    ValueKind kind;
    bool has_key;
    uint8_t parent,
        previous;  /* the group that it is in, and the item before it there; or NO_ITEM */
    uint8_t count; /* of the items in it */
} Item;

typedef struct {
    Bytes text;
    size_t count;
    Item items[MOST_ITEMS]; /* in the order in which they begin; any more are left out */
} Record;

/* The record points into the text. */
void record_read(Record *record, Bytes text);

static inline Bytes record_part(const Record *record, Span part) {
    return bytes_slice(record->text, part.begin, part.end - part.begin);
}

/* Its value, without the quotes or brackets. */
Span item_content(const Item *item);

/* How many items a group has, or how many characters anything else. */
size_t item_size(const Item *item);

/* What parts the item from a neighbour. Empty if it has none. */
Bytes record_delimiter(const Record *record, const Item *item);

/* Whether this could be a key as it stands, with no quotes or escapes. */
bool is_plain_key(Bytes word);

/* Whether it has a key or a group. */
bool record_has_structure(const Record *record);
