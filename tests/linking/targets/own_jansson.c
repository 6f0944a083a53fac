/* Uses the library with which the engine writes findings, and changes its global settings. */
#include <jansson.h>
#include <stdint.h>
#include <stdlib.h>

static int is_parsing;

static void *allocate(size_t size) {
    if (!is_parsing) __builtin_trap();
    return malloc(size);
}

__attribute__((constructor(200))) static void set_allocator(void) {
    json_set_alloc_funcs(allocate, free);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    is_parsing = 1;
    json_t *value = json_loadb((const char *)data, size, JSON_DECODE_ANY, NULL);
    is_parsing = 0;
    if (json_integer_value(value) == 77) abort();
    json_decref(value);
    return 0;
}
