/* Reports the C library's string comparisons in a target that has no sanitizer to do so.
 *
 * The definitions are weak and are linked last, so a sanitizer's checking versions win. */
#include <ctype.h>
#include <dlfcn.h>
#include <stdbool.h>

#include "instrument/callbacks.h"

/* Each function with its parameters, its arguments, and a stand-in for when the library's own
 * cannot be looked up: before constructors have run, and in a static executable. */
#define STRING_FUNCTIONS(F)                                                                        \
    F(int, memcmp, memcmp, (const void *a, const void *b, size_t n), (a, b, n),                    \
      order(a, b, n, BINARY))                                                                      \
    F(int, bcmp, memcmp, (const void *a, const void *b, size_t n), (a, b, n),                      \
      order(a, b, n, BINARY))                                                                      \
    F(int, strncmp, strncmp, (const char *a, const char *b, size_t n), (a, b, n),                  \
      order(a, b, n, TEXT))                                                                        \
    F(int, strncasecmp, strncasecmp, (const char *a, const char *b, size_t n), (a, b, n),          \
      order(a, b, n, FOLDED_TEXT))                                                                 \
    F(int, strcmp, strcmp, (const char *a, const char *b), (a, b), order(a, b, SIZE_MAX, TEXT))    \
    F(int, strcasecmp, strcasecmp, (const char *a, const char *b), (a, b),                         \
      order(a, b, SIZE_MAX, FOLDED_TEXT))                                                          \
    F(char *, strstr, strstr, (const char *a, const char *b), (a, b),                              \
      find(a, __builtin_strlen(a), b, __builtin_strlen(b), TEXT))                                  \
    F(char *, strcasestr, strcasestr, (const char *a, const char *b), (a, b),                      \
      find(a, __builtin_strlen(a), b, __builtin_strlen(b), FOLDED_TEXT))                           \
    F(void *, memmem, memmem, (const void *a, size_t m, const void *b, size_t n), (a, m, b, n),    \
      find(a, m, b, n, BINARY))

typedef enum { BINARY, TEXT, FOLDED_TEXT } Reading;

static int order(const void *a, const void *b, size_t limit, Reading reading) {
    const unsigned char *left = a, *right = b;
    for (size_t i = 0; i < limit; i++) {
        int difference =
            reading == FOLDED_TEXT ? tolower(left[i]) - tolower(right[i]) : left[i] - right[i];
        if (difference || (reading != BINARY && !left[i])) return difference;
    }
    return 0;
}

static char *find(const char *text, size_t text_size, const char *word, size_t word_size,
                  Reading reading) {
    for (size_t at = 0; at + word_size <= text_size; at++)
        if (order(text + at, word, word_size, reading) == 0) return (char *)text + at;
    return NULL;
}

#define UNWRAP(...) __VA_ARGS__

/* The label keeps the compiler from treating our definition as its built-in function. */
#define DEFINE(type, name, hook, parameters, arguments, stand_in)                                  \
    __attribute__((weak)) type traced_##name parameters __asm__(#name);                            \
    static __typeof__(traced_##name) *library_##name;                                              \
    type traced_##name parameters {                                                                \
        type result = library_##name ? library_##name arguments : (stand_in);                      \
        __sanitizer_weak_hook_##hook(__builtin_return_address(0), UNWRAP arguments, result);       \
        return result;                                                                             \
    }
STRING_FUNCTIONS(DEFINE)

__attribute__((constructor(101))) static void look_up_library_functions(void) {
#define LOOK_UP(type, name, ...) library_##name = dlsym(RTLD_NEXT, #name);
    STRING_FUNCTIONS(LOOK_UP)
}
