#include "fuzzer/engine/syntax/record.h"

#include <string.h>

#include "fuzzer/engine/syntax/lexeme.h"

static bool is_at(Bytes text, size_t at, const char *bytes) {
    return at < text.size && text.data[at] && strchr(bytes, text.data[at]);
}

static size_t skip(Bytes text, size_t at, const char *bytes) {
    while (is_at(text, at, bytes)) at++;
    return at;
}

static size_t plain_key_end(Bytes text, size_t at) {
    while (at < text.size && (is_word_byte(text.data[at]) || is_at(text, at, "-.$@"))) at++;
    return at;
}

bool is_plain_key(Bytes word) {
    return word.size && plain_key_end(word, 0) == word.size;
}

/* `at` itself if no string begins there. */
static size_t quoted_end(Bytes text, size_t at) {
    Lexeme lexeme;
    bool is_string =
        is_at(text, at, "\"'") && lexeme_read(&lexeme, text, at) && lexeme.kind == LEXEME_STRING;
    return is_string ? lexeme.end : at;
}

/* Returns where the value begins. */
static size_t read_key(Item *item, Bytes text) {
    size_t end = quoted_end(text, item->begin), quotes = end > item->begin;
    if (!quotes) end = plain_key_end(text, item->begin);
    size_t sign = skip(text, end, " \t");
    if (end == item->begin || !is_at(text, sign, ":=")) return item->begin;
    item->has_key = true;
    item->key = (Span){item->begin + quotes, end - quotes};
    return skip(text, sign + 1, " \t");
}

/* A group is taken to be its opening bracket, until the closing one is read. */
static void read_value(Item *item, Bytes text, size_t begin) {
    size_t end = quoted_end(text, begin);
    item->kind = end > begin ? VALUE_QUOTED : is_at(text, begin, "[{") ? VALUE_GROUP : VALUE_BARE;
    if (item->kind == VALUE_GROUP) end++;
    if (item->kind == VALUE_BARE)
        while (end < text.size && !is_at(text, end, ",;& \t\r\n[]{}")) end++;
    item->value = (Span){begin, end};
}

void record_read(Record *record, Bytes text) {
    record->text = text;
    record->count = 0;
    uint8_t group = NO_ITEM, previous = NO_ITEM;
    for (size_t at = 0; (at = skip(text, at, ",;& \t\r\n")) < text.size;) {
        if (is_at(text, at, "]}")) {
            at++;
            if (group == NO_ITEM) continue;
            record->items[group].value.end = at;
            previous = group;
            group = record->items[group].parent;
            continue;
        }
        if (record->count == MOST_ITEMS) break;
        uint8_t index = record->count++;
        Item *item = &record->items[index];
        *item = (Item){.begin = at, .parent = group, .previous = previous};
        read_value(item, text, read_key(item, text));
        at = item->value.end;
        if (group != NO_ITEM) record->items[group].count++;
        previous = item->kind == VALUE_GROUP ? NO_ITEM : index;
        if (item->kind == VALUE_GROUP) group = index;
    }
    /* A bracket that is never closed is only a character. */
    for (; group != NO_ITEM; group = record->items[group].parent)
        record->items[group].kind = VALUE_BARE;
}

Span item_content(const Item *item) {
    bool is_wrapped = item->kind != VALUE_BARE;
    return (Span){item->value.begin + is_wrapped, item->value.end - is_wrapped};
}

size_t item_size(const Item *item) {
    Span content = item_content(item);
    return item->kind == VALUE_GROUP ? item->count : content.end - content.begin;
}

Bytes record_delimiter(const Record *record, const Item *item) {
    for (const Item *later = item; later < record->items + record->count; later++) {
        if (later->previous == NO_ITEM || later->parent != item->parent) continue;
        /* In `Name: two words`, the second word is no neighbour of the field. */
        if (later->has_key != item->has_key) continue;
        return record_part(record, (Span){record->items[later->previous].value.end, later->begin});
    }
    return bytes_of_text("");
}

bool record_has_structure(const Record *record) {
    for (const Item *item = record->items; item < record->items + record->count; item++)
        if (item->has_key || item->kind == VALUE_GROUP) return true;
    return false;
}
