/* Finds the bytes behind each goal, by disturbing the input and watching the operands. */
#include "fuzzer/engine/solve/internal.h"

enum { AFTER_FOCUS = 8, GENTLY = 0x01 };

typedef struct {
    bool moved; /* some goal */
    bool lost;  /* some goal, or the end of the run */
} Effect;

static void add_source(Goal *goal, uint32_t at) {
    size_t slot = goal->source_count;
    if (slot == MOST_SOURCES) return;
    while (slot > 0 && goal->sources[slot - 1] > at) slot--;
    if (slot > 0 && goal->sources[slot - 1] == at) return;
    bytes_move(goal->sources + slot + 1, goal->sources + slot,
               (goal->source_count++ - slot) * sizeof at);
    goal->sources[slot] = at;
}

static Effect disturb(Solver *solver, size_t at, size_t size, uint8_t flipped) {
    Input *draft = draft_from_base(solver);
    Effect effect = {false, false};
    Reading readings[MOST_GOALS];
    for (size_t i = at; i < at + size; i++)
        draft->data[i] ^= size == 1 ? flipped : 1 + rng_below(solver->rng, 255);
    if (!run_draft(solver, LOG_ONLY)) return effect;
    goals_read_all(solver, readings);
    effect.lost = length_of_last_run(solver) < solver->base_reach.length;
    for (size_t i = 0; i < solver->goal_count; i++) effect.lost |= !readings[i].reached;
    regain_goals(solver, readings);
    for (size_t i = 0; i < solver->goal_count; i++) {
        bool moved = reading_has_moved(&solver->goals[i], readings[i]);
        if (moved && size == 1) add_source(&solver->goals[i], at);
        effect.moved |= moved;
    }
    if (flipped != GENTLY) __builtin_memset(solver->loose + at, !effect.lost, size);
    return effect;
}

static void probe_block(Solver *solver, size_t begin, size_t end) {
    Effect effect = end - begin > 1 ? disturb(solver, begin, end - begin, 0) : (Effect){true, true};
    if (!effect.moved && !effect.lost) return;
    /* Flipping all bits gets past a mask. If the run then stops short, one bit is flipped instead.
     */
    for (size_t at = begin; at < end; at++)
        if (disturb(solver, at, 1, 0xff).lost) disturb(solver, at, 1, GENTLY);
}

void probe_near_focus(Solver *solver) {
    size_t end = MIN(solver->focus.end, solver->base.size);
    size_t changed = end - MIN(solver->focus.begin, end);
    probe_block(solver, end - MIN(MIN(changed + 1, PROBE_BLOCK), end), end);
    probe_block(solver, end, MIN(end + AFTER_FOCUS, solver->base.size));
}

/* Outwards from the focus, so that a long input spends its budget where it matters. */
void probe_everywhere(Solver *solver) {
    size_t size = solver->base.size, reserve = solver->budget * 3 / 4;
    size_t blocks = howmany(size, PROBE_BLOCK), middle = MIN(solver->focus.end, size) / PROBE_BLOCK;
    __builtin_memset(solver->loose, false, size);
    for (size_t step = 0; step < blocks && solver->budget > reserve; step++) {
        size_t block = (step % 2 ? middle + blocks - (step + 1) / 2 : middle + step / 2) % blocks;
        probe_block(solver, block * PROBE_BLOCK, MIN((block + 1) * PROBE_BLOCK, size));
    }
}

/* A check through a look-up table shows no operand to follow. But the byte that it reads is loose,
 * which means that the run gets this far without it. So all loose bytes are redrawn at once. */
void scramble_loose_bytes(Solver *solver) {
    Input *draft = draft_from_base(solver);
    size_t misses = 0;
    for (size_t round = 0; round < SCRAMBLES && !solver->found; round++) {
        size_t changed = 0;
        for (size_t at = 0; at < draft->size; at++)
            if (solver->loose[at]) draft->data[at] = rng_next(solver->rng), changed++;
        if (changed < 2 || !run_draft(solver, LOG_NOTHING)) return;
        /* Bytes that are loose one by one may not be loose together. */
        misses += length_of_last_run(solver) < solver->base_reach.length;
        if (misses > 16 + round / 2) return;
    }
}
