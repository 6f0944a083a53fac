#include "fuzzer/tools/coverage/guest_tally.h"

#include "instrument/mix.h"

/* If each input has a unit id of its own, the number of instructions has no bound. */
enum { MOST_REACHED = 1 << 20 };

/* lpc_describe's table is open-addressed, so it begins to drop lines before it is full. */
enum { SURELY_DESCRIBED = MAP_SOURCE_LINES / 10 * 9 };

uint32_t guest_tally_find(const GuestTally *tally, uint64_t unit, uint64_t pc) {
    const Cell *cell = table_find(&tally->places, mix(unit, pc));
    return cell ? cell->value - 1 : NO_INSTRUCTION;
}

uint32_t guest_tally_find_comparer(const GuestTally *tally, const CoverageMap *map,
                                   const Comparison *comparison) {
    uint32_t slot = map->log.step_slots[comparison - map->log.entries];
    if (slot == MAP_SLOTS) return NO_INSTRUCTION;
    return guest_tally_find(tally, map_mark(map, slot)->unit, map_mark(map, slot)->pc);
}

static uint32_t find_or_add(GuestTally *tally, uint64_t unit, uint64_t pc) {
    uint32_t place = guest_tally_find(tally, unit, pc);
    if (place != NO_INSTRUCTION) return place;
    Profile *profile = tally->profile;
    ARRAY_PUSH(profile->arena, &profile->instructions,
               ((GuestInstruction){.unit = unit, .pc = pc}));
    ARRAY_PUSH(profile->arena, &tally->visits, ((Visits){.predecessor = NO_INSTRUCTION}));
    table_put(&tally->places, profile->arena, mix(unit, pc))->value = tally->visits.count;
    return tally->visits.count - 1;
}

/* A mark has the previous step's pc but not its unit. After a call or a return, that pc is in
 * another unit. Such a step is recognized by an opcode that does not match. */
uint32_t guest_tally_find_previous(const GuestTally *tally, const Mark *step) {
    uint32_t place = guest_tally_find(tally, step->unit, step->previous_pc);
    return place != NO_INSTRUCTION &&
                   tally->profile->instructions.items[place].opcode == step->previous_opcode
               ? place
               : NO_INSTRUCTION;
}

static void link_to_previous(GuestTally *tally, const Mark *step, Visits *visits) {
    uint32_t place = guest_tally_find_previous(tally, step);
    if (place == NO_INSTRUCTION) return;
    GuestInstruction *previous = &tally->profile->instructions.items[place];
    if (visits->predecessor == NO_INSTRUCTION) visits->predecessor = place;
    if (!previous->ways) previous->successor = step->pc;
    previous->ways = MAX(previous->ways, previous->successor == step->pc ? 1 : 2);
}

static void take_step(GuestTally *tally, const Mark *step, uint32_t input) {
    uint32_t place = guest_tally_find(tally, step->unit, step->pc);
    if (place == NO_INSTRUCTION && tally->visits.count == MOST_REACHED) {
        tally->profile->totals.instructions_cut = true;
        return;
    }
    if (place == NO_INSTRUCTION) place = find_or_add(tally, step->unit, step->pc);
    GuestInstruction *instruction = &tally->profile->instructions.items[place];
    Visits *visits = &tally->visits.items[place];
    if (!instruction->entries) {
        visits->first_input = input;
        instruction->least_height = step->value;
    }
    instruction->entries += !instruction->entries || visits->last_input != input;
    visits->last_input = input;
    instruction->least_height = MIN(instruction->least_height, step->value);
    instruction->most_height = MAX(instruction->most_height, step->value);
    instruction->opcode = step->opcode;
    link_to_previous(tally, step, visits);
}

void guest_tally_take_run(GuestTally *tally, uint32_t input) {
    const CoverageMap *map = &coverage_map;
    tally->profile->totals.over_budget += map->max_steps && map->run.steps > map->max_steps;
    for (uint32_t i = 0; i < map_hit_count(map); i++) {
        const Mark *mark = map_mark(map, map_hit_index(map, i));
        if (mark->kind == MARK_STEP && !mark->muted) take_step(tally, mark, input);
    }
}

/* Only the first start counts: at a later one, the map still holds the steps of a run that died. */
void guest_tally_take_start(GuestTally *tally) {
    const CoverageMap *map = &coverage_map;
    for (uint32_t i = 0; !tally->has_started && i < map_hit_count(map); i++) {
        const Mark *mark = map_mark(map, map_hit_index(map, i));
        if (mark->kind != MARK_STEP) continue;
        uint32_t place = find_or_add(tally, mark->unit, mark->pc);
        tally->profile->instructions.items[place].runs_at_start = true;
    }
    tally->has_started = true;
}

void guest_tally_describe(GuestTally *tally, const GuestSource *source) {
    Profile *profile = tally->profile;
    TextId files[MAP_SOURCE_FILES] = {0};
    for (uint32_t i = 0; i < MIN(source->file_count, MAP_SOURCE_FILES); i++) {
        files[i] = profile_add_text(profile, path_format("%.*s", MAP_TEXT, source->files[i]).text);
        profile_add_text(profile, source->texts + source->text_starts[i] % MAP_SOURCE_TEXT);
    }
    profile->totals.descriptions_cut =
        source->file_count >= MAP_SOURCE_FILES || source->line_count > SURELY_DESCRIBED;

    for (const SourceLine *line = source->lines; line < source->lines + MAP_SOURCE_LINES; line++) {
        if (!line->used) continue;
        uint32_t place = find_or_add(tally, line->unit, line->pc);
        GuestInstruction *instruction = &profile->instructions.items[place];
        instruction->file = files[line->file % MAP_SOURCE_FILES];
        instruction->line = line->line;
        instruction->is_branch = line->is_branch;
        instruction->is_described = true;
    }
}
