/* Fuzzes TinyScheme with the least that a newcomer would write. The input is a program. */
#include <lpcfuzz.h>
#include <lpcfuzz/heap.h>
#include <scheme-private.h>
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

#define UNTRACED __attribute__((noinline, no_sanitize("coverage")))

/* A step is small here: a call takes about ten, and each use of a macro thousands. */
enum { BUDGET = 100000, BYTES_PER_STEP = 128, MEMORY = 4 << 20, OUTPUT_SIZE = 256 };

/* annotate.sh writes the text. */
extern const char init_file[];

static scheme *interpreter;
static size_t budget = SIZE_MAX;
static jmp_buf way_out;

/* The interpreter calls this. It does not raise an error, which a program could catch. */
UNTRACED void spend(size_t cost) {
    if (cost > budget) longjmp(way_out, 1);
    budget -= cost;
}

UNTRACED static void *allocate(size_t size) {
    void *block = lpc_heap_malloc(size);
    if (block) spend(size / BYTES_PER_STEP);
    return block;
}

/* NOLINTNEXTLINE(misc-unused-parameters,readability-non-const-parameter) */
int LLVMFuzzerInitialize(int *argc, char ***argv) {
    interpreter = lpc_heap_calloc(1, sizeof *interpreter);
    if (!scheme_init_custom_alloc(interpreter, allocate, lpc_heap_free)) abort();

    /* Output that does not fit is dropped. */
    char *output = lpc_heap_calloc(1, OUTPUT_SIZE + 1);
    scheme_set_output_port_string(interpreter, output, output + OUTPUT_SIZE);
    scheme_load_string(interpreter, init_file);
    scheme_load_string(interpreter, "(gc)");
    if (interpreter->retcode) abort();
    lpc_heap_save(MEMORY);
    return 0;
}

/* TinyScheme reads and evaluates one form at a time, and reports all errors alike. */
static void run(const char *text) {
    scheme_load_string(interpreter, text);
    if (interpreter->retcode || interpreter->no_memory) LPC_ERROR();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = strndup((const char *)data, size);
    if (!text) return 0;
    budget = BUDGET;
    if (setjmp(way_out))
        LPC_ERROR();
    else
        run(text);
    lpc_heap_restore();
    free(text);
    return 0;
}
