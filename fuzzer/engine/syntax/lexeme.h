/* Splits text into lexemes, by the habits that most languages share. */
#pragma once

#include "fuzzer/base/bytes.h"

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
    /* An outline fills in the rest. */
    uint8_t partner;   /* the index of a bracket's other half; otherwise its own */
    uint8_t enclosure; /* the bracket that is open where it begins, or 0 */
    /* And these, if the text is a program; see names.h. */
    uint8_t definition; /* of a variable: the index of its first occurrence; otherwise 0 */
    uint32_t type;
    /* See survival.h. */
    bool is_keyword;
    uint32_t shape;    /* all names have the same one, as do all numbers and all strings */
    uint32_t keywords; /* a sum of the hashes of those that stand before it */
} Lexeme;

/* Reads the first lexeme at or after `at`. False if only spaces are left. */
bool lexeme_read(Lexeme *lexeme, Bytes text, size_t at);

#define FOR_EACH_LEXEME(lexeme, text)                                                              \
    for (Lexeme lexeme = {0}; lexeme_read(&(lexeme), text, (lexeme).end);)

static inline Bytes lexeme_text(const Lexeme *lexeme, Bytes text) {
    return bytes_slice(text, lexeme->begin, lexeme->end - lexeme->begin);
}

static inline bool brackets_match(uint8_t open, uint8_t close) {
    return close == (open == '(' ? ')' : open + 2);
}

/* Whether it is printable, and more than one word. */
bool looks_like_text(Bytes input);

static inline bool is_word_byte(uint8_t byte) {
    return (uint8_t)((byte | 0x20) - 'a') < 26 || (uint8_t)(byte - '0') < 10 || byte == '_';
}
