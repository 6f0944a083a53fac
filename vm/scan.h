/* Splits assembly into lines of tokens. It drops a byte order mark, comments and blank space, takes
 * LF, CRLF or CR as a line's end, and lets only printable ASCII into a token. */
#ifndef VM_SCAN_H
#define VM_SCAN_H

#include "vm/diagnostic.h"

/* Points into the text. An absent token has length 0. */
typedef struct {
    const char *text;
    size_t length;
} Token;

/* The arguments for "%.*s". */
#define TOKEN_QUOTE(token) diagnostic_clip((token).length), (token).text

/* The longest statement, `.func NAME IN OUT`, and one more to complain about. */
enum { LINE_TOKENS = 5 };

typedef struct {
    uint32_t number;
    Token tokens[LINE_TOKENS];
} Line;

typedef struct {
    const char *next, *end;
    uint32_t lines_read;
} Scanner;

Scanner scan_begin(const char *text, size_t size);

static inline bool scan_done(const Scanner *scanner) {
    return scanner->next == scanner->end;
}

bool scan_line(Scanner *scanner, Line *line, Diagnostic *why);

#endif
