#include "instrument/auto/units.h"

#include "instrument/loaded_objects.h"
#include "instrument/map.h"
#include "instrument/mix.h"

enum {
    LARGEST_UNIT = 1 << 20,
    NAMING_BYTES = 16,       /* more could reach past the code, into a block's unused end */
    NAMES = 511,             /* what Granule.name can hold */
    UNKNOWN_REACH = 1 << 12, /* on either side of the first instruction that is seen */
    REMEMBERED_UNITS = 256,
};

static bool looks_like_address(uint64_t word) {
    return word >> 40 >= 0x50 && word >> 40 <= 0xff;
}

/* A hash of the first instructions to run in the block, without any address among them. */
static unsigned name_from_code(Block block, uintptr_t pc) {
    uint64_t hash = 0;
    for (uintptr_t at = pc; at < pc + NAMING_BYTES && at < block.end; at++) {
        uintptr_t word = at / sizeof word * sizeof word;
        if (word + sizeof word > block.end || !looks_like_address(*(const uint64_t *)word))
            hash = hash * 257 + *(const uint8_t *)at;
    }
    return 1 + mix(hash, 0) % NAMES;
}

static Unit find_unit(uintptr_t pc) {
    Block block = block_around(pc, LARGEST_UNIT);
    if (block.first) {
        if (!block.first->name) block.first->name = name_from_code(block, pc);
        return (Unit){block.begin, block.end, mix(block.end - block.begin, block.first->name),
                      block.first, block.first->is_from_run ? HOME_RUN : HOME_LASTING};
    }
    /* Asking the loader takes a lock. Only the program is remembered, as a library may be unloaded.
     */
    static LoadedObject program;
    LoadedObject module = program;
    if ((pc >= program.begin && pc < program.end) || loaded_object_at(pc, &module)) {
        if (!*module.name) program = module;
        return (Unit){module.begin, module.end, 1, NULL, HOME_LASTING};
    }
    return (Unit){pc - UNKNOWN_REACH, pc + UNKNOWN_REACH, 2, NULL, HOME_UNKNOWN};
}

/* Finding a block's ends takes a scan, and a guest calls and returns to the same places often. */
Unit unit_around(uintptr_t pc) {
    static struct {
        Unit unit;
        uint64_t run;
    } recent[REMEMBERED_UNITS];

    const Run *run = &coverage_map.run;
    if (pc - run->input < run->input_size)
        return (Unit){run->input, run->input + run->input_size, 0, NULL, HOME_INPUT};
    __auto_type known = &recent[mix(pc, 0) % REMEMBERED_UNITS];
    if (known->run == run->serial && known->unit.granule && unit_holds(&known->unit, pc))
        return known->unit;
    known->run = run->serial;
    return known->unit = find_unit(pc);
}
