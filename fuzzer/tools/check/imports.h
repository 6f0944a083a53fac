/* The functions that the target's instrumented code takes from shared libraries. */
#pragma once

#include <stdbool.h>

/* Whether it calls a function of this name. */
bool imports_have(const char *name);

/* A function that starts programs, such as "system", if the target or any of its libraries imports
 * one. Otherwise NULL. */
const char *imports_program_starter(void);

/* Sends its calls of that function to `replacement`, for the rest of this process. */
void imports_redirect(const char *name, void (*replacement)(void));
