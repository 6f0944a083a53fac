/* A failed assert, as the C library describes it. */
#pragma once

#include <stdbool.h>

typedef struct {
    char condition[512]; /* empty if no assertion failed */
    char function[128];
    char file[128]; /* without its folder */
    unsigned line;
    char own_message[256]; /* in place of all that, what a handler of the target's own printed */
} Assertion;

/* Reads a line such as "vm: src/vm.c:12: int pop(Vm *): Assertion `top > 0' failed." */
bool assertion_read(Assertion *assertion, const char *message);

/* Takes the last line of a target's output as `own_message`, if it speaks of an assertion. */
void assertion_find_in_output(Assertion *assertion, const char *output);

/* The condition, or else the message, or else "". */
static inline const char *assertion_text(const Assertion *assertion) {
    return *assertion->condition ? assertion->condition : assertion->own_message;
}
