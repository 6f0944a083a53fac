#include "fuzzer/engine/stages/work_shares.h"

#include "fuzzer/engine/policy/tuning.h"

bool work_is_affordable(const WorkShares *shares, WorkKind kind) {
    double presumed = kind == WORK_SOLVE_AGAIN  ? PRESUMED_RETRY_FINDS
                      : kind == WORK_SOLVE_HOST ? PRESUMED_HOST_FINDS
                                                : PRESUMED_FINDS;
    double ratio = shares->work[kind] / (shares->work[WORK_MUTATE] + STAGE_HEAD_START);
    if (shares->work[WORK_MUTATE] < TRUSTED_WORK) ratio *= ratio;
    return ratio * (shares->finds[WORK_MUTATE] + PRESUMED_FINDS) <= shares->finds[kind] + presumed;
}

void work_charge(WorkShares *shares, WorkKind kind, uint64_t work, bool found) {
    shares->work[kind] += (double)work;
    if (!found) return;
    shares->finds[kind]++;
    for (WorkKind each = 0; each < WORK_KINDS; each++) {
        shares->work[each] *= STAGE_MEMORY;
        shares->finds[each] *= STAGE_MEMORY;
    }
}
