/* What the harnesses check. A check that fails is a finding, named by its condition. */
#pragma once

#include <lpcfuzz.h>
#include <stdlib.h>
#include <string.h>

#include "vm/assemble.h"
#include "vm/bytecode.h"
#include "vm/disassemble.h"

#define CHECK(condition)                                                                           \
    do {                                                                                           \
        if (condition) break;                                                                      \
        LPC_FINDING("not true: " #condition);                                                      \
        abort();                                                                                   \
    } while (0)

static inline bool survives_disassembly(const Program *program) {
    char *text;
    size_t size;
    Program again = {0};
    FILE *stream = open_memstream(&text, &size);
    CHECK(stream && disassemble(program, stream, NULL) && fclose(stream) == 0);
    bool same = assemble(text, size, &again, NULL) && program_same_code(program, &again);
    program_free(&again);
    free(text);
    return same;
}

/* The writer's form is the shortest, so it cannot be longer than one that was read. */
static inline bool survives_encoding(const Program *program, size_t most_bytes) {
    char *bytes;
    size_t size;
    Program again = {0};
    FILE *stream = open_memstream(&bytes, &size);
    CHECK(stream);
    bytecode_write(program, stream);
    CHECK(fclose(stream) == 0);
    bool same = size <= most_bytes && bytecode_read((uint8_t *)bytes, size, &again, NULL) &&
                program_same_code(program, &again);
    program_free(&again);
    free(bytes);
    return same;
}
