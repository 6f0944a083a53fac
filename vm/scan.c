#include "vm/scan.h"

#include <string.h>

static bool skip(Scanner *scanner, const char *expected) {
    size_t length = strlen(expected);
    if ((size_t)(scanner->end - scanner->next) < length) return false;
    if (memcmp(scanner->next, expected, length) != 0) return false;
    scanner->next += length;
    return true;
}

Scanner scan_begin(const char *text, size_t size) {
    Scanner scanner = {.next = text, .end = text + size};
    skip(&scanner, "\xef\xbb\xbf");
    return scanner;
}

static bool at_line_end(const Scanner *scanner) {
    return scan_done(scanner) || *scanner->next == '\n' || *scanner->next == '\r';
}

static Token scan_token(Scanner *scanner) {
    const char *start = scanner->next;
    for (; !scan_done(scanner); scanner->next++)
        if (*scanner->next <= ' ' || *scanner->next > '~' || *scanner->next == '#') break;
    return (Token){start, (size_t)(scanner->next - start)};
}

bool scan_line(Scanner *scanner, Line *line, Diagnostic *why) {
    *line = (Line){.number = ++scanner->lines_read};
    const char *start = scanner->next;
    size_t count = 0;
    while (!at_line_end(scanner) && *scanner->next != '#') {
        if (skip(scanner, " ") || skip(scanner, "\t")) continue;
        Token token = scan_token(scanner);
        if (token.length == 0)
            return DIAGNOSE(why, line->number,
                            "unexpected byte 0x%02x in column %td; assembly is UTF-8, and plain "
                            "ASCII outside comments",
                            (unsigned char)*token.text, token.text - start + 1);
        if (count < LINE_TOKENS) line->tokens[count++] = token;
    }
    while (!at_line_end(scanner)) scanner->next++;
    skip(scanner, "\r");
    skip(scanner, "\n");
    return true;
}
