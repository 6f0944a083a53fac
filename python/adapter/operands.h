/* Reports what an instruction is about to compare. It runs no Python code and leaves no error. */
#pragma once

#include <Python.h>
#include <stdbool.h>
#include <stdint.h>

/* What an instruction does with the two values at its slot. sites.py reads these names. */
#define SITE_KINDS(X)                                                                              \
    X(NONE)      /* it is not even a step */                                                       \
    X(STEP)      /* nothing of interest */                                                         \
    X(COMPARE)   /* a == b, a < b */                                                               \
    X(MEMBER)    /* a in b */                                                                      \
    X(SEARCH)    /* a.find(b), a.get(b) */                                                         \
    X(INDEX)     /* a[b] */                                                                        \
    X(DIVIDE)    /* a / b, a % b */                                                                \
    X(REPEAT)    /* a * b */                                                                       \
    X(POWER)     /* a ** b, a << b */                                                              \
    X(SIZE)      /* a.ljust(b), bytes(b), sum(b) */                                                \
    X(PREFIX)    /* a.startswith(b) */                                                             \
    X(PREFIX_AT) /* a.startswith(b, c) */                                                          \
    X(SUFFIX)    /* a.endswith(b) */

#define AS_SITE_KIND(name) SITE_##name,
typedef enum { SITE_KINDS(AS_SITE_KIND) } SiteKind;

/* Once, first. False, with an exception, on failure. */
bool operands_prepare(void);

void operands_report(SiteKind kind, unsigned slot);

/* Whether the instruction is about to make a vast value, in one go that no step could interrupt. */
bool operands_are_vast(SiteKind kind, unsigned slot);
