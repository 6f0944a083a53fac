/* Divides the work between mutating and solving, by what each has found lately.
 *
 * At first, work goes with the square root of the finds. So the better kind gets most, and the
 * other gets enough to show when the obstacles have changed. Once much work has been done, the
 * finds are trusted further, and work goes with the finds themselves. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef enum {
    WORK_MUTATE,
    WORK_SOLVE_QUICKLY,    /* the first try at an entry */
    WORK_SWEEP_NEXT_BYTE,  /* the cheap start of the second try at a favored entry */
    WORK_SOLVE_THOROUGHLY, /* the next few tries at a favored entry */
    WORK_SOLVE_AGAIN,      /* any other try */
    WORK_SOLVE_HOST,       /* a try at the comparisons of a heavy host */
    WORK_FIELDS,           /* going on with records that no feature has rewarded */
    WORK_KINDS,
} WorkKind;

/* All zeros is a new one. */
typedef struct {
    double work[WORK_KINDS], finds[WORK_KINDS];
} WorkShares;

/* Whether this kind of work has had no more than its share, beside mutation. */
bool work_is_affordable(const WorkShares *shares, WorkKind kind);

/* `found` says whether the work brought a favored entry. */
void work_charge(WorkShares *shares, WorkKind kind, uint64_t work, bool found);
