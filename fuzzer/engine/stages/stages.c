#include "fuzzer/engine/stages/stages.h"

static const double memory = 0.97;     /* at each find */
static const double allowance = 65536; /* work, so that solving can start before any mutation */

static const double ample_work = 1e7;

/* The finds that a stage is credited with when it has none. */
static const double presumed_finds[STAGE_COUNT] = {0.3, 0.3, 0.3, 0.02, 0.01};

bool stage_is_affordable(const StageAccounts *accounts, Stage stage) {
    double ratio = accounts->work[stage] / (accounts->work[STAGE_MUTATE] + allowance);
    if (accounts->work[STAGE_MUTATE] < ample_work) ratio *= ratio;
    return ratio * (accounts->finds[STAGE_MUTATE] + presumed_finds[STAGE_MUTATE]) <=
           accounts->finds[stage] + presumed_finds[stage];
}

void stage_charge(StageAccounts *accounts, Stage stage, uint64_t work, bool found) {
    accounts->work[stage] += (double)work;
    if (!found) return;
    accounts->finds[stage]++;
    for (Stage each = 0; each < STAGE_COUNT; each++) {
        accounts->work[each] *= memory;
        accounts->finds[each] *= memory;
    }
}
