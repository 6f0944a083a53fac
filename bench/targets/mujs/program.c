/* Fuzzes MuJS with the least that a newcomer would write. The input is a program. */
#include <lpcfuzz.h>
#include <lpcfuzz/heap.h>
#include <mujs.h>
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

#define UNTRACED __attribute__((noinline, no_sanitize("coverage")))

enum { BUDGET = 20000, MEMORY = 4 << 20 };

static js_State *interpreter;
static int budget;
static jmp_buf way_out;

/* The interpreter calls this. It does not throw an error, which a script could catch. */
UNTRACED void spend(void) {
    if (--budget < 0) longjmp(way_out, 1);
}

static void *allocate(void *context, void *block, int size) {
    (void)context;
    return lpc_heap_resize(block, size);
}

static void print(js_State *js) {
    for (int i = 1; i < js_gettop(js); i++) js_tostring(js, i);
    js_pushundefined(js);
}

/* NOLINTNEXTLINE(misc-unused-parameters,readability-non-const-parameter) */
int LLVMFuzzerInitialize(int *argc, char ***argv) {
    budget = BUDGET;
    interpreter = js_newstate(allocate, NULL, 0);
    js_newcfunction(interpreter, print, "print", 0);
    js_setglobal(interpreter, "print");
    js_gc(interpreter, 0);
    lpc_heap_save(MEMORY);
    return 0;
}

static void compile_and_run(js_State *js, const char *text) {
    if (js_ploadstring(js, "input", text)) {
        LPC_REJECT();
    } else {
        js_pushundefined(js);
        if (js_pcall(js, 0)) LPC_ERROR();
    }
    js_freestate(js);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = strndup((const char *)data, size);
    if (!text) return 0;
    budget = BUDGET;
    if (setjmp(way_out))
        LPC_ERROR();
    else
        compile_and_run(interpreter, text);
    lpc_heap_restore();
    free(text);
    return 0;
}
