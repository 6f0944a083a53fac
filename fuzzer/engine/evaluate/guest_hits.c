#include "fuzzer/engine/evaluate/guest_hits.h"

#include "fuzzer/base/rng.h"
#include "fuzzer/engine/execute/guest_trace.h"
#include "instrument/mix.h"

enum {
    MOST_COUNTED = 1 << 16,
    MOST_KINDS = 32,   /* of message at one key; the supervisor keeps fewer apart */
    UNTOLD_SHARE = 16, /* at most one hit in this many is not yet told of */
};

/* Messages that quote the input have no end of kinds, so the later ones are counted together. A
 * failure that was first seen with a fault is told of again if it comes without one. */
static Cell *cell_of(Table *hits, Arena *arena, const RunView *run) {
    uint64_t place = mix3(run->map->finding_key, run->faulted, MIX_ODD_A);
    uint64_t key = mix(place, guest_failure_variant(run->map));
    Cell *cell = table_find(hits, key);
    if (cell || hits->count >= MOST_COUNTED) return cell;
    uint64_t kinds = ++table_put(hits, arena, place)->value;
    return table_put(hits, arena, kinds <= MOST_KINDS ? key : mix(place, 1));
}

/* Hits are told of in batches, whose size doubles whenever the count does: the first 32 singly, the
 * next 32 in pairs, the next 64 in fours. So the count alone says how many are untold. */
uint64_t guest_hits_count(Table *hits, Arena *arena, const RunView *run) {
    Cell *cell = cell_of(hits, arena, run);
    if (!cell) return 1;
    uint64_t batch = UINT64_C(1) << bit_length(cell->value / UNTOLD_SHARE / 2);
    return ++cell->value & (batch - 1) ? 0 : batch;
}
