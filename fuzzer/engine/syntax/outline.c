#include "fuzzer/engine/syntax/outline.h"

enum { BLANK = LEXEME_STRING + 1, LONGEST_OPERATOR = 3 };

_Static_assert(OUTLINE_LEXEMES + 1 <= UINT8_MAX, "a partner's index fits a byte");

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

/* 0 if the quote is not closed on its line: it may be an apostrophe. */
static size_t string_end(Bytes text, size_t begin) {
    for (size_t at = begin + 1; at < text.size && text.data[at] != '\n'; at++) {
        if (text.data[at] == text.data[begin]) return at + 1;
        at += text.data[at] == '\\';
    }
    return 0;
}

static Lexeme read_lexeme(Bytes text, size_t begin) {
    const uint8_t *data = text.data;
    uint8_t kind = kinds[data[begin]];
    size_t end = begin + 1;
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
    return (Lexeme){.begin = begin, .end = end, .hash = hash, .kind = kind};
}

/* A string does not span lines, so the start of a line is a safe place to begin. */
static size_t window_start(Bytes text, size_t around) {
    if (around <= OUTLINE_LEAD) return 0;
    for (size_t at = around - OUTLINE_LEAD; at < around; at++)
        if (text.data[at] == '\n') return at + 1;
    return around - OUTLINE_LEAD;
}

static bool brackets_match(uint8_t open, uint8_t close) {
    return close == (open == '(' ? ')' : open + 2);
}

static void pair_brackets(Outline *outline) {
    Lexeme *lexemes = outline->lexemes;
    uint8_t open[OUTLINE_LEXEMES + 1] = {0};
    size_t depth = 0;
    for (size_t i = 1; i <= outline->count + 1; i++) {
        Lexeme *innermost = &lexemes[open[depth]];
        lexemes[i].partner = i;
        lexemes[i].enclosure = innermost->hash;
        if (lexemes[i].kind == LEXEME_OPEN) {
            open[++depth] = i;
        } else if (lexemes[i].kind == LEXEME_CLOSE &&
                   brackets_match(innermost->hash, lexemes[i].hash)) {
            innermost->partner = i;
            lexemes[i].partner = open[depth--];
        }
    }
}

void outline_text(Outline *outline, Bytes text, size_t around) {
    size_t at = window_start(text, around), count = 0, focus = 1;
    Bytes window = {text.data, MIN(text.size, at + OUTLINE_BYTES)};
    outline->lexemes[0] = (Lexeme){.begin = at, .end = at, .kind = LEXEME_BREAK};
    while (at < window.size && count < OUTLINE_LEXEMES) {
        if (kinds[window.data[at]] == BLANK) {
            at++;
            continue;
        }
        outline->lexemes[++count] = read_lexeme(window, at);
        at = outline->lexemes[count].end;
        focus += at <= around;
    }
    outline->lexemes[count + 1] = (Lexeme){.begin = at, .end = at, .kind = LEXEME_BREAK};
    outline->text = text;
    outline->count = count;
    outline->focus = focus;
    pair_brackets(outline);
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
