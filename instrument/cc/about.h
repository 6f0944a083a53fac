/* What lpcfuzz-cc says of itself. */
#pragma once

#include <stdbool.h>

void about_print_help(void);

/* Runs `question`, which is clang --version, and adds our own version. Gives clang's wait status,
 * or false and errno. */
bool about_print_version(char *const *question, int *status);
