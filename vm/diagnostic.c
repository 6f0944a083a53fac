#include "vm/diagnostic.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#define LIBBSD_OPENBSD_VIS
#include <bsd/vis.h>

void diagnostic_set(Diagnostic *why, uint32_t line, const char *format, ...) {
    if (!why) return;
    why->line = line;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(why->text, sizeof why->text, format, arguments);
    va_end(arguments);
}

/* The length of the direction control at `text`, or 0. These reorder a line, though the C library
 * calls them printable. */
static size_t direction_control_length(const char *text) {
    wchar_t character;
    int length = mbtowc(&character, text, MB_CUR_MAX);
    if (length <= 0) return 0;
    bool is_control = character == 0x061c || character == 0x200e || character == 0x200f ||
                      (character >= 0x202a && character <= 0x202e) ||
                      (character >= 0x2066 && character <= 0x2069);
    return is_control ? (size_t)length : 0;
}

static void print_escaped(const char *text) {
    char *escaped = NULL;
    bool is_escaped = stravis(&escaped, text, VIS_CSTYLE | VIS_OCTAL | VIS_NL) >= 0;
    for (const char *at = escaped; is_escaped && *at;) {
        size_t length = direction_control_length(at);
        if (!length) fputc(*at++, stderr);
        while (length--) fprintf(stderr, "\\%03o", (unsigned char)*at++);
    }
    free(escaped);
}

void diagnostic_print(const Diagnostic *why, const char *subject) {
    print_escaped(subject);
    if (why->line) fprintf(stderr, ":%u", why->line);
    fputs(": ", stderr);
    print_escaped(why->text);
    fputc('\n', stderr);
}
