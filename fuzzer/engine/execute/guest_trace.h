/* Where the guest was when a run failed, copied out of the coverage map. */
#pragma once

#include "instrument/map.h"

typedef struct {
    uint64_t unit, pc, height;
    uint32_t opcode;
    uint32_t line; /* 0 if it was not described */
    char file[256];
} GuestStep;

typedef struct {
    uint64_t key;           /* of an LPC_FINDING */
    char text[MAP_TEXT];    /* its first line */
    char details[MAP_TEXT]; /* the lines after that */
    uint32_t count;
    GuestStep steps[MAP_TRAIL]; /* the last first */
} GuestTrace;

void guest_trace_capture(GuestTrace *trace, const CoverageMap *map);
