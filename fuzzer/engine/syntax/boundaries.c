#include "fuzzer/engine/syntax/boundaries.h"

#include <string.h>

#include "fuzzer/engine/syntax/lexeme.h"
#include "instrument/mix.h"

enum {
    FARTHEST_LOOK = 1024, /* for a line's start or a closing quote, so that long lines stay cheap */
    SHORTEST_QUOTED_CODE = 12,
    DEEPEST_NESTING = 64,
    TAB_WIDTH = 8,
};

static bool is_quote(uint8_t byte) {
    return byte == '"' || byte == '\'' || byte == '`';
}

static bool read_nearby(Lexeme *lexeme, Bytes text, size_t at) {
    while (at < text.size && text.data[at] <= ' ' && text.data[at] != '\n') at++;
    return lexeme_read(lexeme, (Bytes){text.data, MIN(text.size, at + FARTHEST_LOOK)}, at);
}

size_t boundary_start(Bytes text, size_t at) {
    for (Lexeme lexeme; read_nearby(&lexeme, text, at); at = lexeme.end)
        if (lexeme.kind != LEXEME_BREAK && lexeme.kind != LEXEME_COMMA &&
            lexeme.kind != LEXEME_CLOSE)
            return lexeme.begin;
    return text.size;
}

/* A quote that its line does not close, or a string of several words, may hold code. */
static bool may_quote_code(const Lexeme *lexeme, Bytes text) {
    Bytes quoted = lexeme_text(lexeme, text);
    if (lexeme->kind == LEXEME_STRING)
        return quoted.size >= SHORTEST_QUOTED_CODE && memchr(quoted.data, ' ', quoted.size);
    return is_quote(quoted.data[0]) && lexeme->begin && !is_word_byte(quoted.data[-1]);
}

size_t boundary_next_start(Bytes text, size_t begin) {
    for (Lexeme lexeme = {.end = begin}; read_nearby(&lexeme, text, lexeme.end);)
        if (lexeme.kind == LEXEME_BREAK || lexeme.kind == LEXEME_OPEN ||
            may_quote_code(&lexeme, text))
            return boundary_start(text, lexeme.begin + 1);
    return text.size;
}

uint64_t boundary_opening(Bytes text, size_t begin) {
    Lexeme first = {0}, second = {0};
    read_nearby(&first, text, begin);
    if (first.kind == LEXEME_OPEN) read_nearby(&second, text, first.end);
    return mix(first.kind == LEXEME_NUMBER ? '0' : first.hash, second.hash);
}

/* The first line at or after some line's start that is not blank. */
typedef struct {
    size_t indent;
    bool follows_gap; /* a blank line came before it */
    uint8_t first;    /* 0 at the text's end */
} Line;

static Line line_from(Bytes text, size_t at) {
    Line line = {0};
    for (; at < text.size && text.data[at] <= ' '; at++) {
        line.indent += text.data[at] == '\t' ? TAB_WIDTH : 1;
        if (text.data[at] == '\n') line = (Line){.follows_gap = true};
    }
    if (at == text.size) return (Line){.follows_gap = true};
    line.first = text.data[at];
    return line;
}

static size_t indent_around(Bytes text, size_t at) {
    size_t start = at;
    while (start && at - start < FARTHEST_LOOK && text.data[start - 1] != '\n') start--;
    return line_from((Bytes){text.data, at + 1}, start).indent;
}

/* A statement that begins just inside a quote ends where that is closed. */
static size_t limit_of(Bytes text, size_t begin, size_t longest, bool *is_whole) {
    size_t limit = MIN(text.size, begin + longest), before = begin;
    while (before && begin - before < FARTHEST_LOOK && text.data[before - 1] <= ' ') before--;
    bool is_quoted = before > 1 && is_quote(text.data[before - 1]) &&
                     (before == begin || text.data[before - 2] == ' ');
    for (size_t at = begin; is_quoted && at < limit; at += 1 + (text.data[at] == '\\'))
        if (text.data[at] == text.data[before - 1]) return *is_whole = true, at;
    *is_whole = limit == text.size;
    return limit;
}

typedef struct {
    StatementEnds ends;
    size_t base, indent; /* of the statement's first line, and of the current one */
    size_t last;         /* the end of the last lexeme that is not a line's end */
    size_t terminator;   /* the first semicolon or outer bracket of the paragraph, or 0 */
    bool left_paragraph;
    size_t depth;
    uint8_t open[DEEPEST_NESTING];
} Scan;

static void add_end(Scan *scan) {
    StatementEnds *ends = &scan->ends;
    if (scan->last && ends->count < MOST_STATEMENT_ENDS &&
        (!ends->count || ends->at[ends->count - 1] < scan->last))
        ends->at[ends->count++] = scan->last;
}

static void add_terminator(Scan *scan) {
    if (!scan->terminator && !scan->left_paragraph) scan->terminator = scan->last;
    add_end(scan);
}

/* These two return whether the statement can go on. */
static bool see_line_end(Scan *scan, Bytes text, size_t at) {
    Line next = line_from(text, at);
    scan->indent = next.indent;
    if (scan->depth || next.indent > scan->base) return true;
    bool has_semicolon = scan->last && text.data[scan->last - 1] == ';';
    has_semicolon || (next.first && strchr(")]}", next.first)) ? add_terminator(scan)
                                                               : add_end(scan);
    scan->left_paragraph |= next.follows_gap;
    return next.indent == scan->base;
}

/* A bracket that closes nothing ends the block that the statement is in, unless it stands deep in
 * the statement's own lines: there it is as likely to be part of a comment. */
static bool see_closing_bracket(Scan *scan, uint8_t bracket) {
    if (!scan->depth) {
        add_terminator(scan);
        return scan->indent > scan->base;
    }
    scan->depth -=
        scan->depth > DEEPEST_NESTING || brackets_match(scan->open[scan->depth - 1], bracket);
    return true;
}

static Scan scan_statement(Bytes text, size_t begin, size_t longest, bool counts_brackets) {
    bool is_whole, goes_on = true;
    Bytes window = {text.data, limit_of(text, begin, longest, &is_whole)};
    Scan scan = {.base = indent_around(text, begin)};
    scan.indent = scan.base;
    for (Lexeme lexeme = {.end = begin}; goes_on && scan.ends.count < MOST_STATEMENT_ENDS &&
                                         lexeme_read(&lexeme, window, lexeme.end);) {
        uint8_t byte = text.data[lexeme.begin];
        if (byte == '\n') {
            if (lexeme.begin == scan.last || scan.last == 0 ||
                !memrchr(text.data + scan.last, '\n', lexeme.begin - scan.last))
                goes_on = see_line_end(&scan, window, lexeme.end);
            continue;
        }
        if (counts_brackets && lexeme.kind == LEXEME_CLOSE)
            goes_on = see_closing_bracket(&scan, byte);
        if (counts_brackets && lexeme.kind == LEXEME_OPEN && scan.depth++ < DEEPEST_NESTING)
            scan.open[scan.depth - 1] = byte;
        /* The last statement of several in a string ends at a quote that opens nothing. */
        if (byte == '"' && lexeme.kind != LEXEME_STRING && scan.last && lexeme.begin == scan.last &&
            !scan.depth && text.data[lexeme.begin - 1] != '=')
            add_terminator(&scan);
        scan.last = lexeme.end;
        bool ends_line = lexeme.end < window.size && text.data[lexeme.end] == '\n';
        if (byte == ';' && !ends_line && !scan.depth && scan.indent <= scan.base)
            add_terminator(&scan);
    }
    if (goes_on && is_whole && !scan.depth)
        window.size < text.size ? add_terminator(&scan) : add_end(&scan);
    return scan;
}

StatementEnds boundary_ends(Bytes text, size_t begin, size_t longest) {
    Scan scan = scan_statement(text, begin, longest, true);
    /* A bracket that is never closed may stand in a comment or a regular expression. */
    if (!scan.ends.count) scan = scan_statement(text, begin, longest, false);

    /* Where statements have terminators, their first lines often make sense alone, as `DELETE FROM
     * t` does before a `WHERE`. So the terminator is tried first, and then the lines before it. */
    StatementEnds ends = scan.ends;
    for (size_t i = 1; i < ends.count; i++) {
        if (ends.at[i] != scan.terminator) continue;
        memmove(ends.at + 1, ends.at, i * sizeof *ends.at);
        ends.at[0] = scan.terminator;
        ends.first_is_longest = true;
    }
    return ends;
}
