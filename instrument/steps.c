/* LPC_STEP. It runs once per guest instruction, so it only hashes the step and counts its slot.
 * The engine derives the pc, height and opcode features from a mark the first time it sees it. */
#include "instrument/marks.h"
#include "instrument/mix.h"
#include "instrument/reentry.h"
#include "lpcfuzz.h"

static CoverageMap *const map = &coverage_map;

static inline bool count_step(uint32_t slot) {
    uint64_t steps = map->run.steps++;
    map->trail[steps % MAP_TRAIL] = slot;
    return steps > map->max_steps - 1;
}

__attribute__((noinline)) static bool count_rare_step(uint64_t unit, uint64_t pc, uint64_t opcode,
                                                      uint64_t height, const char *site,
                                                      uint64_t key) {
    bool is_new;
    uint32_t slot = slot_hit(key, &is_new);
    if (is_new) {
        const Mark *previous = map_past_step(map, 0);
        Mark mark = mark_at(MARK_STEP, site);
        mark.unit = unit;
        mark.pc = pc;
        mark.opcode = opcode;
        mark.value = height;
        mark.previous_pc = previous ? previous->pc : UINT64_MAX;
        mark.previous_opcode = previous ? previous->opcode : UINT32_MAX;
        mark.loops = previous && previous->unit == unit && previous->pc >= pc;
        *map_mark(map, slot) = mark;
    }
    return count_step(slot);
}

static inline bool take_step(uint64_t unit, uint64_t pc, uint64_t opcode, uint64_t height,
                             const char *site) {
    uint64_t fields = unit * MIX_ODD_A + ~pc + rotate_left(opcode, 28) + rotate_left(height, 44);
    uint64_t step = (fields + map->run.salt) * MIX_ODD_B, key = step ^ map->run.previous_step;
    map->run.previous_step = __builtin_bswap64(step);
    if (__builtin_expect(map->slots[slot_home(key)].key != key, false))
        return count_rare_step(unit, pc, opcode, height, site, key);
    slot_count(slot_home(key));
    return count_step(slot_home(key));
}

__attribute__((noinline)) static bool take_step_in(uint64_t unit, uint64_t pc, uint64_t opcode,
                                                   uint64_t height, const char *site,
                                                   const Frame *frame) {
    reentry_see_frame(frame, site);
    return take_step(unit, pc, opcode, height, site);
}

bool lpc_step(uint64_t unit, uint64_t pc, uint64_t opcode, uint64_t height, const char *site) {
    const Frame *caller = THIS_FRAME->caller;
    if (map->input_is_program && (uintptr_t)caller != map->run.step_frame)
        return take_step_in(unit, pc, opcode, height, site, caller);
    return take_step(unit, pc, opcode, height, site);
}
