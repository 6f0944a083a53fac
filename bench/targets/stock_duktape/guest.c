/* Calls a script's fuzz(data) in an unmodified Duktape. An uncaught error is the bug. */
#include <duktape.h>
#include <err.h>
#include <stdlib.h>

#include "guest_file.h"

static duk_context *ctx;

int LLVMFuzzerInitialize(int *argc, char ***argv) {
    const char *path;
    size_t size;
    char *text = guest_file_take(argc, argv, "name a script", &path, &size);
    ctx = duk_create_heap_default();
    if (duk_peval_lstring(ctx, text, size)) errx(2, "%s", duk_safe_to_string(ctx, -1));
    free(text);
    return 0;
}

/* The input becomes ASCII, since Duktape's strings must be valid UTF-8. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    duk_get_global_string(ctx, "fuzz");
    uint8_t *text = duk_push_fixed_buffer(ctx, size);
    for (size_t i = 0; i < size; i++) text[i] = data[i] & 0x7f;
    duk_buffer_to_string(ctx, -1);
    if (duk_pcall(ctx, 1) != DUK_EXEC_SUCCESS) abort();
    duk_pop(ctx);
    return 0;
}
