/* The guest that a harness's command line names. */
#pragma once

#include <stddef.h>

/* Takes the first argument that is not a flag out of the command line, and returns the text of that
 * file: NUL-terminated, without a byte order mark, and the caller's to free. Exits with status 2 if
 * it cannot; `usage` is the line to print when no file is named. */
char *guest_file_take(int *argc, char ***argv, const char *usage, const char **path, size_t *size);
