/* Why something was refused. A function that takes a Diagnostic returns false on failure and fills
 * it in. Pass NULL to skip the formatting, which costs more than a short run. */
#ifndef VM_DIAGNOSTIC_H
#define VM_DIAGNOSTIC_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint32_t line; /* of the assembly, or 0 */
    char text[256];
} Diagnostic;

/* For `return DIAGNOSE(why, line, format, ...);`. A macro, so that analyzers see the false. */
#define DIAGNOSE(...) (diagnostic_set(__VA_ARGS__), false)
#define OUT_OF_MEMORY(why) DIAGNOSE(why, 0, "out of memory")

__attribute__((format(printf, 3, 4))) void diagnostic_set(Diagnostic *why, uint32_t line,
                                                          const char *format, ...);

/* Prints "SUBJECT:LINE: TEXT" on standard error, with control characters escaped. */
void diagnostic_print(const Diagnostic *why, const char *subject);

/* How much of a user's token to quote with "%.*s", so that the cause still fits after it. */
static inline int diagnostic_clip(size_t length) {
    enum { LONGEST_QUOTE = 80 };
    return length < LONGEST_QUOTE ? (int)length : LONGEST_QUOTE;
}

#endif
