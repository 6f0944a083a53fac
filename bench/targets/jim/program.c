/* Fuzzes Jim Tcl with the least that a newcomer would write. The input is a program. */
#include <lpcfuzz/heap.h>
#include <setjmp.h>
#include <stdlib.h>

#include "hooks.h"

#define UNTRACED __attribute__((noinline, no_sanitize("coverage")))

enum { BUDGET = 20000, MEMORY = 4 << 20, OPCODES = 256 };

/* Jim declares its extensions in no header, and annotate.sh writes the text. */
int Jim_arrayInit(Jim_Interp *interp);
int Jim_namespaceInit(Jim_Interp *interp);
int Jim_regexpInit(Jim_Interp *interp);
extern const char standard_commands[];

static Jim_Interp *jim;
static int budget;
static jmp_buf way_out;

UNTRACED void spend(void) {
    if (--budget < 0) longjmp(way_out, 1);
}

UNTRACED void *allocate(void *block, size_t size) {
    block = lpc_heap_resize_no_fault(block, size);
    if (size && !block) longjmp(way_out, 1);
    return block;
}

UNTRACED void sort_pointers(void **items, int count, int (*compare)(const void *, const void *)) {
    for (int sorted = 1; sorted < count; sorted++) {
        for (int i = sorted; i > 0 && compare(&items[i - 1], &items[i]) > 0; i--) {
            void *item = items[i];
            items[i] = items[i - 1];
            items[i - 1] = item;
            spend();
        }
    }
}

UNTRACED unsigned opcode_of(Jim_Interp *interp, Jim_Obj *name) {
    const Jim_Cmd *command = Jim_GetCommand(interp, name, JIM_NONE);
    if (!command || command->isproc) return 0;
    return 1 + lpc_unit_id(Jim_String(name), Jim_Length(name)) % (OPCODES - 1);
}

/* NOLINTNEXTLINE(misc-unused-parameters,readability-non-const-parameter) */
int LLVMFuzzerInitialize(int *argc, char ***argv) {
    budget = BUDGET;
    jim = Jim_CreateInterp();
    Jim_RegisterCoreCommands(jim);
    if (Jim_arrayInit(jim) || Jim_namespaceInit(jim) || Jim_regexpInit(jim) ||
        Jim_Eval(jim, standard_commands))
        abort();
    lpc_heap_save(MEMORY);
    return 0;
}

static void parse_and_run(const char *text, size_t size) {
    Jim_Obj *script = Jim_NewStringObj(jim, text, (int)size);
    Jim_IncrRefCount(script);
    char missing;
    Jim_ScriptIsComplete(jim, script, &missing);
    if (missing != ' ' && missing != '\\') {
        LPC_REJECT();
        return;
    }
    int status = Jim_EvalObj(jim, script);
    if (status != JIM_OK && status != JIM_RETURN) LPC_ERROR();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    budget = BUDGET;
    if (setjmp(way_out))
        LPC_ERROR();
    else
        parse_and_run(size ? (const char *)data : "", size);
    lpc_heap_restore();
    return 0;
}
