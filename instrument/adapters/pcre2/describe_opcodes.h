/* Names the opcodes. It is included at the end of pcre2_match.c. */
#pragma once

void describe_opcodes(void) {
    static const char *const names[] = {
#include "opcode_names.h"
    };
    _Static_assert(sizeof names / sizeof *names == OP_TABLE_LENGTH, "annotate.sh missed an opcode");
    for (int opcode = 0; opcode < OP_TABLE_LENGTH; opcode++)
        lpc_describe_opcode(opcode, names[opcode]);
}
