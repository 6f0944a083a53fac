/* lpcfuzz-js FILE: gives each input to the script's fuzz(data). An uncaught error is a finding. */
#include "guest_file.h"
#include "sandbox.h"
#include "traceback.h"

#include <lpcfuzz.h>
#include <stdio.h>
#include <stdlib.h>

#ifndef FIXED_GUEST
#error "compile this harness, and the interpreter for it, with -DFIXED_GUEST"
#endif

enum { MEMORY = 64 << 20, MOST_TRACEBACK = 2048, MOST_MESSAGE = 256 };

static const Budget LOADING = {.steps = 100000000, .work = 1000000000};

/* Under lpcfuzz, --max-steps is the bound on steps. */
#ifdef LPC_FUZZ
static const Budget RUNNING = {.steps = UINT64_MAX, .work = 4000000};
#else
static const Budget RUNNING = {.steps = 1000000, .work = 4000000};
#endif

typedef struct {
    const char *path, *text;
    size_t size;
} Script;

typedef struct {
    const uint8_t *data;
    size_t size;
} Input;

typedef struct {
    unsigned line;
    char text[MOST_MESSAGE + MOST_TRACEBACK];
} Failure;

/* Of the error on top of the stack: one line of summary, and then the traceback. */
UNTRACED static void describe_failure(duk_context *ctx, Failure *failure) {
    char traceback[MOST_TRACEBACK], summary[MOST_MESSAGE] = "";
    failure->line = traceback_write(ctx, traceback, sizeof traceback);
    size_t size;
    const char *message = duk_safe_to_lstring(ctx, -1, &size);
    for (size_t i = 0; i < size && i < MOST_MESSAGE - 1; i++)
        summary[i] = message[i] && message[i] != '\n' ? message[i] : ' ';
    snprintf(failure->text, sizeof failure->text, "%s%s", summary, traceback);
}

static _Noreturn void refuse(const Script *script, const char *cause, const char *advice) {
    fprintf(stderr, "lpcfuzz-js: %s: %s\n%s\n", script->path, cause, advice);
    exit(2);
}

static duk_ret_t load(duk_context *ctx, void *argument) {
    const Script *script = argument;
    duk_push_string(ctx, script->path);
    if (duk_pcompile_lstring_filename(ctx, DUK_COMPILE_SHEBANG, script->text, script->size))
        refuse(script, duk_safe_to_string(ctx, -1),
               "Duktape runs ES5: translate let, =>, class, `templates` and other newer "
               "JavaScript first, with Babel for one.");
    if (duk_pcall(ctx, 0)) {
        Failure failure;
        describe_failure(ctx, &failure);
        refuse(script, failure.text,
               "Its top level must run to the end. Duktape has ES5's library, and no require.");
    }
    duk_get_global_string(ctx, "fuzz");
    if (!duk_is_function(ctx, -1))
        refuse(script, "there is no global function named fuzz",
               "Add one: function fuzz(data) { ... }");
    duk_gc(ctx, 0);
    return 0;
}

/* One character for each byte, in Duktape's UTF-8. */
UNTRACED static void push_input(duk_context *ctx, const Input *input) {
    uint8_t *text = duk_push_fixed_buffer(ctx, 2 * input->size);
    size_t size = 0;
    for (size_t i = 0; i < input->size; i++) {
        uint8_t byte = input->data[i];
        if (byte >= 0x80) text[size++] = 0xc0 | byte >> 6;
        text[size++] = byte >= 0x80 ? byte & 0xbf : byte;
    }
    duk_push_lstring(ctx, (const char *)text, size);
    duk_remove(ctx, -2);
}

UNTRACED static duk_ret_t call_fuzz(duk_context *ctx, void *input) {
    traceback_forget_throws();
    duk_get_global_string(ctx, "fuzz");
    push_input(ctx, input);
    if (duk_pcall(ctx, 1)) {
        Failure failure;
        describe_failure(ctx, &failure);
        LPC_FINDING_AT(failure.line, failure.text);
    }
    return 0;
}

int LLVMFuzzerInitialize(int *argc, char ***argv) {
    Script script;
    char *text = guest_file_take(argc, argv, "usage: lpcfuzz run lpcfuzz-js -- FILE.js",
                                 &script.path, &script.size);
    script.text = text;
    Watchers watch = {traceback_add_function, traceback_add_instruction, traceback_note_throw};
    traceback_open(sandbox_open((SandboxSettings){.watch = watch}), script.path);
    if (!sandbox_run(load, &script, LOADING))
        refuse(&script, "its top level does not end", "Move the work into fuzz(data).");
    free(text);
    sandbox_save(MEMORY);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    sandbox_run(call_fuzz, &(Input){data, size}, RUNNING);
    return 0;
}
