/* Where the guest was when a run failed, copied out of the coverage map. */
#pragma once

#include "instrument/map.h"

typedef struct {
    uint64_t unit, pc, height;
    uint32_t opcode;
    uint32_t line; /* 0 if it was not described */
    char file[256];
    char opcode_name[MAP_OPCODE_NAME]; /* empty if it was not described */
} GuestStep;

typedef struct {
    Fault by_name, by_context; /* two ways to have it happen again */
    bool in_guest;             /* false: the guest had not yet taken a step */
    GuestStep step;            /* the last before it; its height is not known */
} GuestFault;

typedef struct {
    uint64_t key;           /* of an LPC_FINDING */
    uint64_t variant;       /* see guest_failure_variant */
    char text[MAP_TEXT];    /* its first line */
    char details[MAP_TEXT]; /* the lines after that */
    uint32_t count;
    GuestStep steps[MAP_TRAIL]; /* the last first */
    uint32_t fault_count;
    GuestFault faults[MOST_FAULTS]; /* in the order in which they happened */
    bool ended_at_fault; /* the run reached no step and no new fault point after the last of them */
} GuestTrace;

void guest_trace_capture(GuestTrace *trace, const CoverageMap *map);

/* A hash of the words in a message's first line. Numbers and quotations vary with the input, so
 * "index 7 of 'xs' is too large" and "index -1 of 'y' is too large" are of one kind. */
uint64_t message_kind(const char *text);

/* The kind of the failed run's message; 0 if the target gave a key, which then has the last word.
 */
uint64_t guest_failure_variant(const CoverageMap *map);
