/* Decides which jumps may be a guest's dispatch, and reports them with lpc_auto_step. */
#pragma once

#include "jump.h"

typedef struct {
    const Jump *jump;
    const char *name; /* the same for all copies of one dispatch */
    uint32_t ways, flags;
    bool has_copies; /* in this function */
} Dispatch;

/* Fills function->dispatches, and marks the functions that hold their handlers. */
void dispatch_find(Function *function);

void dispatch_report(const Function *function);
