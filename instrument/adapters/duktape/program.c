/* Fuzzes Duktape itself: the input is a program. */
#include "sandbox.h"

#include <lpcfuzz.h>

enum { MEMORY = 2 << 20 };
static const Budget BUDGET = {.steps = 20000, .work = 100000};

typedef struct {
    const char *text;
    size_t size;
} Source;

static duk_ret_t compile_and_run(duk_context *ctx, void *argument) {
    const Source *source = argument;
    if (duk_pcompile_lstring(ctx, 0, source->text, source->size))
        LPC_REJECT();
    else
        duk_call(ctx, 0);
    return 0;
}

int LLVMFuzzerInitialize(const int *argc, char ***argv) {
    (void)argc, (void)argv;
    /* Or each run would inherit a collection that is nearly due. */
    duk_gc(sandbox_open((SandboxSettings){.input_is_program = true}), 0);
    sandbox_save(MEMORY);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Source source = {size ? (const char *)data : "", size};
    if (!sandbox_run(compile_and_run, &source, BUDGET)) LPC_ERROR();
    return 0;
}
