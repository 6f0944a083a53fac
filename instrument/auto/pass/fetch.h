/* Follows the value that selects a handler back to the loads that fetched the instruction. In
 *
 *     word = *pc++;
 *     goto *labels[word & 0x7f];
 *
 * the way leads through a table, a mask and a variable to the load of *pc. */
#pragma once

#include "motion.h"

typedef enum {
    LINK_NONE,     /* the value comes from no instruction */
    LINK_FETCH,    /* it was read from the address `from` */
    LINK_COMPUTED, /* it was computed from `from` */
    LINK_TABLE,    /* it was looked up at the index `from` */
    LINK_CHOICE,   /* it is a phi or a select */
    LINK_HANDED,   /* it came by a variable in memory, as an argument, or as a call's result */
} LinkKind;

/* One way in which a value was handed over: a store, a copy of a struct, a call or a return. */
typedef struct {
    Value *instruction, *value;
} Handover;

/* One step of the way back. */
typedef struct {
    LinkKind kind;
    Value *from;
    Value *table;    /* for LINK_TABLE */
    List *handovers; /* for LINK_HANDED; all loads of one variable share the list */
} Link;

typedef struct {
    List loads;
    Motion motion; /* of their addresses */
    Value *table;  /* the last one that the selector came out of, or NULL */
    bool crosses_call;
} Fetch;

/* False if the selector does not, for the most part, come from loads at moving addresses. */
bool fetch_find(Module *module, Value *selector, Fetch *fetch);

const Link *fetch_link(Module *module, Value *value);
