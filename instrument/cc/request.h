/* What a command line asks of clang, as far as lpcfuzz-cc needs to know. */
#pragma once

#include <stdbool.h>

#define AUTO_OPTION "-flpc-auto"

typedef struct {
    bool has_input; /* without one it is a question, such as --version */
    bool links;
    bool shared, sanitized;
    bool uses_lld;
    bool wants_libfuzzer;    /* -fsanitize=fuzzer */
    bool wants_auto;         /* any option that starts with AUTO_OPTION */
    char *excluded, *forced; /* names with commas between them, or NULL */
    char *misspelled;        /* such an option that does not exist, or NULL */
} Request;

/* `arguments` ends with NULL. Response files (@FILE) are read too. */
Request request_read(char *const *arguments);
