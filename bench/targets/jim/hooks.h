/* What the annotated interpreter calls in the harness. */
#pragma once

#include <jim.h>
#include <lpcfuzz.h>

/* These two end the run when its budget is spent. They raise no error, which a script could catch,
 * and Jim never checks an allocation. */
void spend(void);
void *allocate(void *block, size_t size);

/* In place of qsort, which would leak its buffer when a run ends inside a comparison. */
void sort_pointers(void **items, int count, int (*compare)(const void *, const void *));

/* 0 for a procedure, or for a name that is no command. */
unsigned opcode_of(Jim_Interp *interp, Jim_Obj *name);
