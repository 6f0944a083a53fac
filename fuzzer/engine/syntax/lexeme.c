#include "fuzzer/engine/syntax/lexeme.h"

enum { BLANK = LEXEME_STRING + 1, LONGEST_OPERATOR = 3, LONGEST_STRING = 4096 };

/* What each byte begins. Bytes outside ASCII belong to words, as in most languages' names. */
static const uint8_t kinds[256] = {
    [0 ... '\t'] = BLANK,          ['\n'] = LEXEME_BREAK,
    ['\v' ... ' '] = BLANK,        ['!'] = LEXEME_OPERATOR,
    ['"'] = LEXEME_STRING,         ['#' ... '&'] = LEXEME_OPERATOR,
    ['\''] = LEXEME_STRING,        ['('] = LEXEME_OPEN,
    [')'] = LEXEME_CLOSE,          ['*' ... '+'] = LEXEME_OPERATOR,
    [','] = LEXEME_COMMA,          ['-' ... '/'] = LEXEME_OPERATOR,
    ['0' ... '9'] = LEXEME_NUMBER, [':'] = LEXEME_OPERATOR,
    [';'] = LEXEME_BREAK,          ['<' ... '@'] = LEXEME_OPERATOR,
    ['A' ... 'Z'] = LEXEME_WORD,   ['['] = LEXEME_OPEN,
    ['\\'] = LEXEME_OPERATOR,      [']'] = LEXEME_CLOSE,
    ['^'] = LEXEME_OPERATOR,       ['_'] = LEXEME_WORD,
    ['`'] = LEXEME_STRING,         ['a' ... 'z'] = LEXEME_WORD,
    ['{'] = LEXEME_OPEN,           ['|'] = LEXEME_OPERATOR,
    ['}'] = LEXEME_CLOSE,          ['~'] = LEXEME_OPERATOR,
    [0x7f ... 0xff] = LEXEME_WORD,
};

static bool continues_word(uint8_t byte) {
    return kinds[byte] == LEXEME_WORD || kinds[byte] == LEXEME_NUMBER;
}

/* 0 if the quote is not closed on its line: it may be an apostrophe. The limit on its length keeps
 * a line of such quotes from taking quadratic time. */
static size_t string_end(Bytes text, size_t begin) {
    size_t end = MIN(text.size, begin + LONGEST_STRING);
    for (size_t at = begin + 1; at < end && text.data[at] != '\n'; at++) {
        if (text.data[at] == text.data[begin]) return at + 1;
        at += text.data[at] == '\\';
    }
    return 0;
}

bool lexeme_read(Lexeme *lexeme, Bytes text, size_t at) {
    const uint8_t *data = text.data;
    while (at < text.size && kinds[data[at]] == BLANK) at++;
    if (at >= text.size) return false;
    size_t begin = at, end = begin + 1;
    uint8_t kind = kinds[data[begin]];
    uint32_t hash = data[begin];
    if (kind == LEXEME_WORD) {
        while (end < text.size && continues_word(data[end])) hash = hash * 61 + data[end++];
    } else if (kind == LEXEME_NUMBER) {
        while (end < text.size && (continues_word(data[end]) || data[end] == '.')) end++;
    } else if (kind == LEXEME_OPERATOR) {
        while (end < MIN(text.size, begin + LONGEST_OPERATOR) && kinds[data[end]] == kind)
            hash = hash * 61 + data[end++];
    } else if (kind == LEXEME_STRING) {
        size_t closed = string_end(text, begin);
        if (closed) end = closed;
        if (!closed) kind = LEXEME_OPERATOR;
    }
    *lexeme = (Lexeme){.begin = begin, .end = end, .hash = hash, .kind = kind};
    return true;
}

bool looks_like_text(Bytes input) {
    enum { SAMPLE = 256, LEAST_GAPS = 2 };
    size_t size = MIN(input.size, SAMPLE), strange = 0, gaps = 0;
    for (size_t at = 0; at < size; at++) {
        uint8_t byte = input.data[at];
        strange += byte >= 0x7f || (byte < ' ' && (byte < '\t' || byte > '\r'));
        gaps += !continues_word(byte);
    }
    return gaps >= LEAST_GAPS && strange <= size / 6;
}
