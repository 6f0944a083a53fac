/* The calls that the -flpc-auto pass puts into a target. The pass guesses from the code's shape
 * alone, and these functions judge its guesses as the target runs. */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef enum {
    AUTO_READS_TEXT = 1, /* its cases are mostly characters, or a few ranges of bytes */
    AUTO_RECURSES = 2,   /* it walks a tree, so the host's stack depth is its height */
    AUTO_FORCED = 4,     /* the user has said that it is a guest's dispatch */
} AutoFlags;

enum { AUTO_SITE_WORDS = 14 };

/* One guess, in writable memory. All copies of a threaded dispatch share one. */
typedef struct {
    const char *name;                /* "FILE:LINE: LPC_AUTO(KIND in FUNCTION)" */
    uint32_t ways;                   /* a dispatch's cases or handlers; 0 if unknown */
    uint32_t flags;                  /* AutoFlags */
    uint64_t state[AUTO_SITE_WORDS]; /* the runtime's; zeros at first */
} AutoSite;

/* A dispatch is about to jump. `pc` is the address from which it loaded the instruction, or NULL if
 * it made one up. `opcode` is the same in every process. `top` rises by one with each slot that the
 * guest pushes, from any base; it is 0 if the pass found no stack. */
void lpc_auto_step(AutoSite *site, const void *pc, uint64_t opcode, uint64_t top);

/* A state machine is in this state, or a walk through a table is at this place. It is a small
 * number, and never an address. */
void lpc_auto_state(AutoSite *site, uint64_t state);

/* Comparisons that may be the guest's. If a table is being searched for a, then `slot` is where
 * b stands in it; otherwise NULL. */
void lpc_auto_pointers(const void *a, const void *b, const void *slot);
void lpc_auto_characters(const char *a, const char *b); /* where two bytes were loaded from */
void lpc_auto_floats(double a, double b);
void lpc_auto_integers(uint64_t a, uint64_t b);

/* After each call of malloc, calloc, realloc or operator new. The block may be NULL. */
void lpc_auto_allocated(const void *block, size_t size);
