#include "fuzzer/tools/coverage/misses.h"

#include "fuzzer/engine/execute/comparison.h"
#include "instrument/mix.h"

/* A machine may compare in one instruction and branch on the result a few later. */
enum { MOST_STEPS_BACK = 3 };

/* What one comparison did over all runs. */
typedef struct ComparisonStats {
    Miss nearest;
    uint64_t closeness;
    bool was_equal, was_unequal;
    uint16_t site;
    struct ComparisonStats *next;
} ComparisonStats;

static CoverageMap *const map = &coverage_map;

static Miss miss_from(const Comparison *comparison, uint32_t input) {
    Miss miss = {comparison->a, comparison->b, .entry = input, .by_guest = comparison->by_guest,
                 .always_equal = comparison->equal};
    if (comparison->kind != COMPARE_BYTES) return miss;
    miss.of_bytes = true;
    miss.a = MIN(comparison->a_size, MAP_OPERAND_SIZE);
    miss.b = MIN(comparison->b_size, MAP_OPERAND_SIZE);
    bytes_move(miss.bytes[0], log_operand(&map->log, comparison->a), miss.a);
    bytes_move(miss.bytes[1], log_operand(&map->log, comparison->b), miss.b);
    return miss;
}

/* Keeps the most informative case. Any miss ranks above a match, and a miss between two strings
 * ranks above one between their sizes. */
static void note_comparison(ComparisonStats *stats, const Comparison *comparison, uint32_t input) {
    uint64_t closeness = comparison->equal ? 1
                                           : 1 + comparison_closeness(&map->log, comparison) +
                                                 (comparison->kind == COMPARE_BYTES ? CLOSEST : 0);
    *(comparison->equal ? &stats->was_equal : &stats->was_unequal) = true;
    if (closeness <= stats->closeness) return;
    stats->closeness = closeness;
    stats->nearest = miss_from(comparison, input);
}

static ComparisonStats *stats_at(Table *table, Arena *arena, uint32_t instruction, uint16_t site) {
    Cell *cell = table_put(table, arena, mix(instruction, 0));
    ComparisonStats *stats = cell->item;
    while (stats && stats->site != site) stats = stats->next;
    if (stats) return stats;
    stats = ARENA_NEW(arena, ComparisonStats, 1);
    *stats = (ComparisonStats){.site = site, .next = cell->item};
    return cell->item = stats;
}

/* The host makes many comparisons for each step. The one that decides an opcode's branches is taken
 * to be the host site that goes both ways at the branches which themselves go both ways. */
static void take_host_comparison(Misses *misses, const Comparison *comparison, uint32_t place,
                                 uint32_t input) {
    const Profile *profile = misses->tally->profile;
    const GuestInstruction *branch = &profile->instructions.items[place];
    if (!branch->is_branch || comparison->kind == COMPARE_SWITCH) return;
    ComparisonStats *stats = stats_at(&misses->by_host, profile->arena, place, comparison->site);
    if (stats->was_equal && stats->was_unequal) return;
    note_comparison(stats, comparison, input);
    if (branch->ways > 1 && stats->was_equal && stats->was_unequal)
        table_put(&misses->deciders, profile->arena, mix(branch->opcode, stats->site))->value++;
}

void misses_take_run(Misses *misses, uint32_t input) {
    Arena *arena = misses->tally->profile->arena;
    for (uint32_t i = 0; i < log_count(&map->log); i++) {
        const Comparison *comparison = log_at(&map->log, i);
        uint32_t place = guest_tally_find_comparer(misses->tally, map, comparison);
        if (place == NO_INSTRUCTION) continue;
        if (comparison->by_guest)
            note_comparison(stats_at(&misses->by_guest, arena, place, 0), comparison, input);
        else
            take_host_comparison(misses, comparison, place, input);
    }
}

static const ComparisonStats *stats_of(const Table *table, uint32_t instruction) {
    const Cell *cell = table_find(table, mix(instruction, 0));
    return cell ? cell->item : NULL;
}

static const ComparisonStats *guest_stats_before(const Misses *misses, uint32_t place) {
    const GuestTally *tally = misses->tally;
    for (int back = 0; back <= MOST_STEPS_BACK; back++) {
        const ComparisonStats *stats = stats_of(&misses->by_guest, place);
        if (stats) return stats;
        place = tally->visits.items[place].predecessor;
        if (place == NO_INSTRUCTION || tally->profile->instructions.items[place].is_branch) break;
    }
    return NULL;
}

static const ComparisonStats *deciding_host_stats(const Misses *misses, uint32_t place) {
    uint32_t opcode = misses->tally->profile->instructions.items[place].opcode;
    const ComparisonStats *best = NULL;
    uint64_t most = 0;
    for (const ComparisonStats *each = stats_of(&misses->by_host, place); each; each = each->next) {
        const Cell *decided = table_find(&misses->deciders, mix(opcode, each->site));
        if (decided && decided->value > most) best = each, most = decided->value;
    }
    return best;
}

const Miss *misses_find(const Misses *misses, uint32_t instruction) {
    if (!misses->tally->profile->instructions.items[instruction].is_branch) {
        const ComparisonStats *own = stats_of(&misses->by_guest, instruction);
        return own && !own->was_equal ? &own->nearest : NULL;
    }
    const ComparisonStats *stats = guest_stats_before(misses, instruction);
    if (!stats) stats = deciding_host_stats(misses, instruction);
    /* A match in the host is only the truth value that the branch tested. */
    return stats && (stats->nearest.by_guest || stats->was_unequal) ? &stats->nearest : NULL;
}
