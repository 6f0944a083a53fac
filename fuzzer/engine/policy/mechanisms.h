/* The parts of the search that --without switches off, to measure or test what each gains. */
#pragma once

#define MECHANISMS(X)                                                                              \
    X(FRONTIER, "frontier") /* prefer the newest and least-tried entries */                        \
    X(YIELD, "yield")       /* give more work to the queues that find more */                      \
    X(THROTTLE, "throttle") /* pause sites that find everything new */                             \
    X(SLOW, "slow")         /* bound the share of slow runs, and adapt the step budget */          \
    X(FASTER, "faster")     /* replace an entry by a faster mutant with its features */            \
    X(TRIM, "trim")         /* shorten entries */                                                  \
    X(AIM, "aim")           /* mutate at the tail and at the last change */                        \
    X(SOLVE, "solve")       /* copy compared values and lengths into the input */                  \
    X(PROBE, "probe")       /* find the bytes behind a comparison, and solve for them */           \
    X(CHAIN, "chain")       /* go on solving after a success that shows no new feature */          \
    X(REPAIR, "repair")     /* fix a checksum or a length that the solver's edit broke */          \
    X(FIELDS, "fields")     /* add the fields that a guest looks for in its input */               \
    X(NEST, "nest")         /* nest an input deeply, if the guest recurses on it */                \
    X(TOKENS, "tokens")     /* learn tokens from comparisons and switches */                       \
    X(STRINGS, "strings")   /* try the words in the target's read-only data */                     \
    X(SPLICE, "splice")     /* combine entries */                                                  \
    X(TEXT, "text")         /* edit text by lexemes, brackets and statements */                    \
    X(CUT, "cut")           /* cut a test suite's files into small programs */                     \
    X(ERRORS, "errors")     /* learn which edits let a program run to its end */                   \
    X(NAMES, "names") /* tell variables from built-in names, and use those that are defined */     \
    X(BUILT_INS, "built-ins") /* try the words that are listed beside a known one */               \
    X(FUSE, "fuse")           /* let one program's values flow into another */                     \
    X(WRAP, "wrap")           /* put a phrase inside a construct of another program */             \
    X(REPEAT, "repeat")       /* repeat or nest a phrase many times */                             \
    X(ADAPT, "adapt")         /* prefer the mutations that have worked */                          \
    X(GROW, "grow")           /* keep mutants short until progress stalls */                       \
    X(SAMPLE, "sample")       /* log the comparisons of a few mutants */                           \
    X(GUEST, "guest-first")   /* under a heavy host, follow the guest and leave the host aside */

#define AS_MECHANISM(id, name) MECHANISM_##id,
typedef enum { MECHANISMS(AS_MECHANISM) MECHANISM_COUNT } Mechanism;

/* In a table's column for a mechanism: this row cannot be switched off. */
#define ALWAYS MECHANISM_COUNT
