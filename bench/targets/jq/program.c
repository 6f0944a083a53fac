/* Fuzzes jq with the least that a newcomer would write. The input is a program, which filters one
 * fixed document. */
#include <jq.h>
#include <lpcfuzz.h>
#include <lpcfuzz/heap.h>
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

#include "hooks.h"

#define UNTRACED __attribute__((noinline, no_sanitize("coverage")))

enum { BUDGET = 50000, BYTES_PER_STEP = 128, MEMORY = 4 << 20 };

static const char DOCUMENT[] =
    "{\"name\": \"Ada\", \"size\": 2.5, \"open\": true, \"next\": null, \"list\": [3, 1, 2],"
    " \"items\": [{\"id\": 1, \"tags\": [\"a\", \"b\"]}, {\"id\": 2, \"tags\": []}]}";

/* annotate.sh splits this off from the linking of a program. */
int parse_builtins(jq_state *jq);

static jq_state *interpreter;
static jv document;
static size_t budget = SIZE_MAX;
static jmp_buf way_out;

UNTRACED void spend(size_t cost) {
    if (cost > budget) longjmp(way_out, 1);
    budget -= cost;
}

/* jq takes NULL for a failure even if it asked for no bytes. */
UNTRACED void *allocate(void *block, size_t size) {
    spend(size / BYTES_PER_STEP);
    block = lpc_heap_resize_no_fault(block, size ? size : 1);
    if (!block) longjmp(way_out, 1);
    return block;
}

UNTRACED void *allocate_zeroed(size_t count, size_t size) {
    return memset(allocate(NULL, count * size), 0, count * size);
}

UNTRACED char *duplicate(const char *text) {
    size_t size = strlen(text) + 1;
    return memcpy(allocate(NULL, size), text, size);
}

UNTRACED void release(void *block) {
    lpc_heap_free(block);
}

UNTRACED void sort(void *items, size_t count, size_t size,
                   int (*compare)(const void *, const void *)) {
    char *first = items;
    for (size_t sorted = 1; sorted < count; sorted++) {
        for (char *at = first + sorted * size; at > first && compare(at - size, at) > 0;) {
            at -= size;
            for (size_t i = 0; i < size; i++) {
                char byte = at[i];
                at[i] = at[i + size];
                at[i + size] = byte;
            }
            spend(1);
        }
    }
}

static void discard(void *context, jv message) {
    (void)context;
    jv_free(message);
}

/* NOLINTNEXTLINE(misc-unused-parameters,readability-non-const-parameter) */
int LLVMFuzzerInitialize(int *argc, char ***argv) {
    setenv("TZ", "UTC0", 1);
    interpreter = jq_init();
    jq_set_error_cb(interpreter, discard, NULL);
    jq_set_debug_cb(interpreter, discard, NULL);
    jq_set_input_cb(interpreter, NULL, NULL);
    jq_set_attr(interpreter, jv_string("JQ_LIBRARY_PATH"), jv_array());
    jq_set_attr(interpreter, jv_string("JQ_ORIGIN"), jv_string("."));
    jq_set_attr(interpreter, jv_string("PROGRAM_ORIGIN"), jv_string("."));
    document = jv_parse(DOCUMENT);
    if (!jv_is_valid(document) || parse_builtins(interpreter)) abort();
    lpc_heap_save(MEMORY);
    return 0;
}

static void compile_and_run(jq_state *jq, const char *text) {
    if (!jq_compile(jq, text)) {
        LPC_REJECT();
        return;
    }
    jq_start(jq, document, 0);
    jv result;
    while (jv_is_valid(result = jq_next(jq))) jv_free(jv_dump_string(result, 0));
    if (jv_invalid_has_msg(result)) LPC_ERROR();
    jq_teardown(&jq);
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
