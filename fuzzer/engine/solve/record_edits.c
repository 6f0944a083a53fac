#include "fuzzer/engine/solve/record_edits.h"

/* Unusual, so that they are recognized when the guest compares them. */
static const char sample_string[] = "qzxjv", sample_number[] = "4711";

/* Only the first few suit a format that has no brackets, and lists within lists are rare. */
enum { FLAT_PATTERNS = 8, ELEMENT_PATTERNS = 12 };
static const char *const patterns[] = {
    "$",
    "#",
    "true",
    "false",
    "0",
    "1",
    "0.5",
    "'QZX'",
    "'4711'",
    "null",
    "{@#}",
    "[#]",
    "[$]",
    "[{@#}]",
    "[#,#,#,#]",
    "[$,$,$,$]",
    "[[#]]",
    "[true]",
    "[{@#},{@#},{@#}]",
};

/* How a field is written. */
typedef struct {
    Bytes before_key, after_key;
    Bytes quote; /* of a string */
} Shape;

const char *const *value_patterns(const Item *item, size_t *count) {
    *count = COUNT_OF(patterns);
    if (item->kind != VALUE_GROUP && !item->has_key) *count = ELEMENT_PATTERNS;
    if (item->kind != VALUE_GROUP && item->parent == NO_ITEM) *count = FLAT_PATTERNS;
    return patterns;
}

/* That of the item, or of the nearest field that it is part of, or else the most common one. */
static Shape shape_at(const Record *record, const Item *item) {
    Bytes quote = bytes_of_text("\"");
    while (!item->has_key && item->parent != NO_ITEM) item = &record->items[item->parent];
    if (!item->has_key) return (Shape){quote, bytes_of_text("\":"), quote};
    Shape shape = {record_part(record, (Span){item->begin, item->key.begin}),
                   record_part(record, (Span){item->key.end, item->value.begin}), quote};
    if (item->kind == VALUE_QUOTED)
        shape.quote = bytes_slice(record->text, item->value.begin, 1);
    else if (shape.before_key.size)
        shape.quote = shape.before_key;
    else if (item->parent == NO_ITEM)
        shape.quote.size = 0;
    return shape;
}

/* These insert at `at`, and return the end of what they inserted. */
static size_t put(Input *draft, size_t at, Bytes text) {
    if (at <= draft->size) input_replace(draft, at, 0, text);
    return at + text.size;
}

static size_t put_between(Input *draft, size_t at, Bytes before, Bytes text, Bytes after) {
    return put(draft, put(draft, put(draft, at, before), text), after);
}

static size_t put_value(Input *draft, size_t at, const Shape *shape, Value value) {
    if (!value.is_pattern) return put(draft, at, value.text);
    for (size_t i = 0; i < value.text.size; i++) {
        uint8_t sign = value.text.data[i];
        if (sign == '$')
            at = put_between(draft, at, shape->quote, bytes_of_text(sample_string), shape->quote);
        else if (sign == '\'')
            at = put(draft, at, shape->quote);
        else if (sign == '@')
            at = put_between(draft, at, shape->before_key, bytes_of_text(STAND_IN_KEY),
                             shape->after_key);
        else
            at = put(draft, at,
                     sign == '#' ? bytes_of_text(sample_number) : bytes_slice(value.text, i, 1));
    }
    return at;
}

static void cut(Input *draft, size_t begin, size_t end) {
    input_resize_part(draft, begin, end - begin, 0);
}

void record_add_field(Input *draft, const Record *record, const Item *beside, Bytes key,
                      Value value, Bytes delimiter) {
    Shape shape = shape_at(record, beside);
    bool replaces = item_is_stand_in(record, beside);
    if (replaces) cut(draft, beside->begin, beside->value.end);
    size_t at = put_between(draft, beside->begin, shape.before_key, key, shape.after_key);
    at = put_value(draft, at, &shape, value);
    if (!replaces) put(draft, at, delimiter);
}

void record_set_value(Input *draft, const Record *record, const Item *item, Value value) {
    Shape shape = shape_at(record, item);
    cut(draft, item->value.begin, item->value.end);
    put_value(draft, item->value.begin, &shape, value);
}

static void resize_list(Input *draft, const Record *record, const Item *list, size_t size) {
    const Item *first = list + 1, *last = first;
    size_t count = 1;
    for (const Item *item = first + 1; item < record->items + record->count && count < size; item++)
        if (item->parent == first->parent) last = item, count++;
    size_t at = size ? last->value.end : first->begin;
    cut(draft, at, item_content(list).end);
    Bytes delimiter = record_delimiter(record, first);
    if (!delimiter.size) delimiter = bytes_of_text(",");
    for (; count < size; count++)
        at = put(draft, put(draft, at, delimiter),
                 record_part(record, (Span){last->begin, last->value.end}));
}

void record_resize(Input *draft, const Record *record, const Item *item, size_t size) {
    Span content = item_content(item);
    if (item->kind == VALUE_GROUP) {
        resize_list(draft, record, item, size);
    } else if (content.begin + size <= content.end) {
        cut(draft, content.begin + size, content.end);
    } else {
        for (size_t at = content.end; at < content.begin + size; at++)
            put(draft, at, bytes_slice(record->text, content.end - 1, 1));
    }
}
