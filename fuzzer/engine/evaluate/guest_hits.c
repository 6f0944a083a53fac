#include "fuzzer/engine/evaluate/guest_hits.h"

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

uint64_t guest_hits_count(Table *hits, Arena *arena, const RunView *run) {
    Cell *cell = cell_of(hits, arena, run);
    if (!cell) return 1;
    uint64_t told = (uintptr_t)cell->item, untold = ++cell->value - told;
    if (untold * UNTOLD_SHARE < told) return 0;
    cell->item = (void *)(uintptr_t)cell->value;
    return untold;
}
