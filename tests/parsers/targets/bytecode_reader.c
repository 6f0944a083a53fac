/* Bytecode that is accepted survives both round trips, and is refused without its last byte. */
#include "tests/parsers/targets/oracle.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Program program = {0};
    Diagnostic why = {0};
    if (bytecode_read(data, size, &program, &why)) {
        CHECK(bytecode_recognize(data, size));
        CHECK(survives_encoding(&program, size));
        CHECK(survives_disassembly(&program));
        CHECK(!bytecode_read(data, size - 1, &program, NULL));
    } else {
        CHECK(*why.text);
    }
    program_free(&program);
    return 0;
}
