/* A failed assert, as the C library describes it. */
#pragma once

#include <stdbool.h>

typedef struct {
    char condition[512]; /* empty if no assertion failed */
    char function[128];
    char file[128]; /* without its folder */
    unsigned line;
} Assertion;

/* Reads a line such as "vm: src/vm.c:12: int pop(Vm *): Assertion `top > 0' failed." */
bool assertion_read(Assertion *assertion, const char *message);
