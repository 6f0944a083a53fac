/* Assembly that is accepted survives both round trips, and an error names a line that exists. */
#include "tests/parsers/targets/oracle.h"

static size_t most_lines(const uint8_t *text, size_t size) {
    size_t lines = 1;
    for (size_t i = 0; i < size; i++) lines += text[i] == '\n' || text[i] == '\r';
    return lines;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Program program = {0};
    Diagnostic why = {0};
    if (assemble((const char *)data, size, &program, &why)) {
        CHECK(survives_disassembly(&program));
        CHECK(survives_encoding(&program, SIZE_MAX));
    } else {
        CHECK(*why.text && why.line >= 1 && why.line <= most_lines(data, size));
    }
    program_free(&program);
    return 0;
}
