/* Turns the address of a guest's instruction into a unit and an offset, which mean the same in
 * every process, and also when the guest is compiled anew for each input. */
#pragma once

#include "instrument/auto/blocks.h"

typedef enum {
    HOME_UNKNOWN, /* the stack, or a heap of the target's own */
    HOME_INPUT,
    HOME_LASTING, /* the target's data, or a block from its start-up */
    HOME_RUN,     /* a block that was allocated while an input ran */
} Home;

/* A stretch of memory that holds code. */
typedef struct {
    uintptr_t begin, end;
    uint64_t id;
    const Granule *granule; /* the first, if it is a block */
    Home home;
} Unit;

/* The instruction at `pc` is about to run, so it is safe to read. */
Unit unit_around(uintptr_t pc);

/* False also if the unit's block has been allocated again. */
static inline bool unit_holds(const Unit *unit, uintptr_t pc) {
    return pc - unit->begin < unit->end - unit->begin && (!unit->granule || unit->granule->name);
}
