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

static void print_escaped(const char *text) {
    char *escaped = NULL;
    if (stravis(&escaped, text, VIS_CSTYLE | VIS_OCTAL | VIS_NL) >= 0) fputs(escaped, stderr);
    free(escaped);
}

void diagnostic_print(const Diagnostic *why, const char *subject) {
    print_escaped(subject);
    if (why->line) fprintf(stderr, ":%u", why->line);
    fputs(": ", stderr);
    print_escaped(why->text);
    fputc('\n', stderr);
}
