/* Error handling. A function that fails returns false, and writes one sentence into its Error: what
 * failed, why, and what the user can do. */
#pragma once

#include <stdbool.h>

enum { STATUS_OK, STATUS_FINDING, STATUS_MISUSE };

typedef struct {
    char text[2048];
} Error;

/* Returns false, for `return fail(...)`. The format may use %m. */
bool fail(Error *error, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Prints the error and returns STATUS_MISUSE. */
int error_report(const Error *error);

/* Prints one line to standard error. Control characters in it are shown as escapes. */
void notice(const char *format, ...) __attribute__((format(printf, 1, 2)));
