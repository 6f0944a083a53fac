/* Splits text into lexemes, by the habits that most languages share, and pairs its brackets. */
#pragma once

#include "fuzzer/base/bytes.h"

/* An outline covers a window of the text, so an edit costs the same in an input of any size. */
enum { OUTLINE_LEXEMES = 128, OUTLINE_LEAD = 120, OUTLINE_BYTES = 1024 };

typedef enum {
    LEXEME_BREAK, /* a line's end or a semicolon */
    LEXEME_COMMA,
    LEXEME_OPEN,
    LEXEME_CLOSE,
    LEXEME_OPERATOR,
    LEXEME_WORD,
    LEXEME_NUMBER,
    LEXEME_STRING,
} LexemeKind;

typedef struct {
    uint32_t begin, end; /* the spaces up to the next lexeme are not part of it */
    uint32_t hash;       /* of its text */
    uint8_t kind;
    uint8_t partner;   /* the index of a bracket's other half; otherwise its own */
    uint8_t enclosure; /* the bracket that is open where it begins, or 0 */
} Lexeme;

/* Lexemes 1 to `count` are the text's. An empty break stands before and after them. */
typedef struct {
    Bytes text;
    size_t count;
    size_t focus; /* the lexeme at the place that was asked for; may be the last break */
    Lexeme lexemes[OUTLINE_LEXEMES + 2];
} Outline;

void outline_text(Outline *outline, Bytes text, size_t around);

/* Whether it is printable, and more than one word. */
bool looks_like_text(Bytes input);

static inline bool is_word_byte(uint8_t byte) {
    return (uint8_t)((byte | 0x20) - 'a') < 26 || (uint8_t)(byte - '0') < 10 || byte == '_';
}
