#include "fuzzer/base/error.h"

#include "fuzzer/base/terminal.h"
#include "fuzzer/base/text.h"

bool fail(Error *error, const char *format, ...) {
    FORMAT_ARGUMENTS(error->text, format);
    return false;
}

int error_report(const Error *error) {
    notice("%s", error->text);
    return STATUS_MISUSE;
}

void notice(const char *format, ...) {
    Error line;
    FORMAT_ARGUMENTS(line.text, format);
    terminal_erase();
    text_print_line(stderr, "lpcfuzz: %s", line.text);
}
