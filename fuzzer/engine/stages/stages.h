/* Divides the work between mutating and solving, by what each has found lately.
 *
 * A stage's work goes with the square root of its finds: the better one gets most, and the other
 * enough to show when the obstacles have changed. Once the record rests on ample work it is trusted
 * further, and work goes with the finds themselves. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef enum {
    STAGE_MUTATE,
    STAGE_SOLVE_QUICKLY,
    STAGE_SOLVE_THOROUGHLY,
    STAGE_SOLVE_AGAIN, /* thoroughly, for an entry that is not at the frontier or has had its turn
                        */
    STAGE_SOLVE_HOST,  /* the comparisons of a host that reports its guest's */
    STAGE_COUNT,
} Stage;

/* All zeros is a new one. */
typedef struct {
    double work[STAGE_COUNT], finds[STAGE_COUNT];
} StageAccounts;

bool stage_is_affordable(const StageAccounts *accounts, Stage stage);

/* `found` says whether the work brought a step forward. */
void stage_charge(StageAccounts *accounts, Stage stage, uint64_t work, bool found);
