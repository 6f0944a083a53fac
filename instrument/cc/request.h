/* What a command line asks of clang, as far as lpcfuzz-cc needs to know. */
#pragma once

#include <stdbool.h>

#define OUR_PREFIX "-flpc-"
#define AUTO_OPTION OUR_PREFIX "auto"
#define HEAP_OPTION OUR_PREFIX "heap"

typedef struct {
    bool has_input; /* without one it is a question, such as --version */
    bool links;
    bool shared, sanitized;
    bool uses_lld;
    bool wants_libfuzzer;    /* -fsanitize=fuzzer */
    bool wants_auto;         /* any option with OUR_PREFIX but HEAP_OPTION */
    bool wants_heap;         /* HEAP_OPTION */
    char *excluded, *forced; /* names with commas between them, or NULL */
    char *misspelled;        /* options with OUR_PREFIX that do not exist, or NULL */
} Request;

/* `arguments` ends with NULL. Response files (@FILE) are read too. */
Request request_read(char *const *arguments);
