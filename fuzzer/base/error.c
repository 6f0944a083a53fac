#include "fuzzer/base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "fuzzer/base/terminal.h"
#include "fuzzer/base/text.h"

bool fail(Error *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->text, sizeof error->text, format, arguments);
    va_end(arguments);
    return false;
}

int error_report(const Error *error) {
    notice("%s", error->text);
    return STATUS_MISUSE;
}

void notice(const char *format, ...) {
    Error line;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line.text, sizeof line.text, format, arguments);
    va_end(arguments);
    terminal_erase();
    /* In one write, as several processes may share the stream. */
    char *escaped = text_escaped(line.text);
    fprintf(stderr, "lpcfuzz: %s\n", escaped);
    free(escaped);
}
