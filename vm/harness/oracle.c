#include "vm/harness/oracle.h"

#include <stdarg.h>

#include "vm/disassemble.h"

static bool shown;

void oracle_begin(void) {
    shown = false;
}

void oracle_show(const Program *program) {
    if (shown) return;
    shown = true;
    fputs("# The program:\n", stderr);
    disassemble(program, stderr, NULL);
}

void oracle_explain(const Program *program, const char *format, ...) {
    oracle_show(program);
    va_list arguments;
    va_start(arguments, format);
    fputs("lpcvm-bytecode: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
}
