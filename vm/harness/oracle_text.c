/* The oracle for the disassembler and the assembler. */
#include <err.h>
#include <errno.h>

#include "vm/assemble.h"
#include "vm/disassemble.h"
#include "vm/harness/harness.h"
#include "vm/harness/oracle.h"

static bool reassemble(const Program *program, Program *copy, Diagnostic *why) {
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    if (!out || !disassemble(program, out, NULL) || fclose(out) != 0)
        err(EXIT_BAD_SETUP, "cannot disassemble");
    bool assembled = assemble(text, size, copy, why);
    free(text);
    return assembled;
}

ORACLE oracle_disassembly_reassembles(const Program *program) {
    Program copy = {0};
    Diagnostic why = {.text = "the code differs"};
    errno = 0;
    bool holds = reassemble(program, &copy, &why) && program_same_code(program, &copy);
    bool lacked_memory = errno == ENOMEM;
    program_free(&copy);
    if (holds || lacked_memory) return;
    ORACLE_FAIL(program, "the disassembly does not reassemble: %s", why.text);
}
