#include "fuzzer/tools/coverage/misses.h"

#include "fuzzer/engine/corpus/own_features.h"
#include "instrument/mix.h"

/* A machine may compare in one instruction and branch on the result a few later. */
enum { MOST_STEPS_BACK = 3 };

typedef struct Contest {
    Miss nearest;
    uint64_t closeness;
    bool was_equal, was_unequal;
    uint16_t site;
    struct Contest *next;
} Contest;

static CoverageMap *const map = &coverage_map;

static uint32_t instruction_of(const Misses *misses, const Comparison *comparison) {
    uint32_t slot = map->log.step_slots[comparison - map->log.entries];
    if (slot >= MAP_SLOTS) return NO_INSTRUCTION;
    return guest_tally_find(misses->tally, map->marks[slot].unit, map->marks[slot].pc);
}

static Miss miss_from(const Comparison *comparison, uint32_t input) {
    Miss miss = {comparison->a, comparison->b, .entry = input, .by_guest = comparison->by_guest,
                 .always_equal = comparison->equal};
    if (comparison->kind != COMPARE_BYTES) return miss;
    miss.of_bytes = true;
    miss.a = MIN(comparison->a_size, MAP_OPERAND_SIZE);
    miss.b = MIN(comparison->b_size, MAP_OPERAND_SIZE);
    bytes_move(miss.bytes[0], comparison_bytes(comparison->a, miss.a).data, miss.a);
    bytes_move(miss.bytes[1], comparison_bytes(comparison->b, miss.b).data, miss.b);
    return miss;
}

/* Any miss says more than a match, and one of bytes more than one of their sizes. */
static void enter(Contest *contest, const Comparison *comparison, uint32_t input) {
    uint64_t closeness = comparison->equal ? 1
                                           : 1 + comparison_closeness(comparison) +
                                                 (comparison->kind == COMPARE_BYTES ? CLOSEST : 0);
    *(comparison->equal ? &contest->was_equal : &contest->was_unequal) = true;
    if (closeness <= contest->closeness) return;
    contest->closeness = closeness;
    contest->nearest = miss_from(comparison, input);
}

static Contest *contest_at(Table *table, Arena *arena, uint32_t instruction, uint16_t site) {
    Cell *cell = table_put(table, arena, mix(instruction, 0));
    Contest *contest = cell->item;
    while (contest && contest->site != site) contest = contest->next;
    if (contest) return contest;
    contest = ARENA_NEW(arena, Contest, 1);
    *contest = (Contest){.site = site, .next = cell->item};
    return cell->item = contest;
}

/* The host compares much at every step. The site that decides an opcode's branches is the one that
 * goes both ways where they do. */
static void take_hosts(Misses *misses, const Comparison *comparison, uint32_t place,
                       uint32_t input) {
    const Profile *profile = misses->tally->profile;
    const GuestInstruction *branch = &profile->instructions.items[place];
    if (!branch->is_branch || comparison->kind == COMPARE_SWITCH) return;
    Contest *contest = contest_at(&misses->by_host, profile->arena, place, comparison->site);
    if (contest->was_equal && contest->was_unequal) return;
    enter(contest, comparison, input);
    if (branch->ways > 1 && contest->was_equal && contest->was_unequal)
        table_put(&misses->deciders, profile->arena, mix(branch->opcode, contest->site))->value++;
}

void misses_take_run(Misses *misses, uint32_t input) {
    Arena *arena = misses->tally->profile->arena;
    for (uint32_t i = 0; i < log_count(&map->log); i++) {
        const Comparison *comparison = log_at(&map->log, i);
        uint32_t place = instruction_of(misses, comparison);
        if (place == NO_INSTRUCTION) continue;
        if (comparison->by_guest)
            enter(contest_at(&misses->by_guest, arena, place, 0), comparison, input);
        else
            take_hosts(misses, comparison, place, input);
    }
}

static const Contest *contests_of(const Table *table, uint32_t instruction) {
    const Cell *cell = table_find(table, mix(instruction, 0));
    return cell ? cell->item : NULL;
}

static const Contest *guests_before(const Misses *misses, uint32_t place) {
    const GuestTally *tally = misses->tally;
    for (int back = 0; back <= MOST_STEPS_BACK; back++) {
        const Contest *contest = contests_of(&misses->by_guest, place);
        if (contest) return contest;
        place = tally->visits.items[place].predecessor;
        if (place == NO_INSTRUCTION || tally->profile->instructions.items[place].is_branch) break;
    }
    return NULL;
}

static const Contest *deciding_hosts(const Misses *misses, uint32_t place) {
    uint32_t opcode = misses->tally->profile->instructions.items[place].opcode;
    const Contest *best = NULL;
    uint64_t most = 0;
    for (const Contest *each = contests_of(&misses->by_host, place); each; each = each->next) {
        const Cell *decided = table_find(&misses->deciders, mix(opcode, each->site));
        if (decided && decided->value > most) best = each, most = decided->value;
    }
    return best;
}

const Miss *misses_find(const Misses *misses, uint32_t instruction) {
    if (!misses->tally->profile->instructions.items[instruction].is_branch) {
        const Contest *own = contests_of(&misses->by_guest, instruction);
        return own && !own->was_equal ? &own->nearest : NULL;
    }
    const Contest *contest = guests_before(misses, instruction);
    if (!contest) contest = deciding_hosts(misses, instruction);
    /* A match in the host is only the truth value that the branch tested. */
    return contest && (contest->nearest.by_guest || contest->was_unequal) ? &contest->nearest
                                                                          : NULL;
}
