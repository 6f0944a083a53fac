#include "fuzzer/engine/observe/judge_comparisons.h"

#include "instrument/mix.h"

enum { LONGEST_WORD = 48, LEAST_STEPS = 32, HEAVY_STEP = 6 /* host comparisons */ };

static const ComparisonLog *const comparisons = &coverage_map.log;

static void judge_miss(Ledger *ledger, const Comparison *comparison, MissScope scope) {
    if (comparison->kind == COMPARE_SWITCH || (ledger->host_is_heavy && !comparison->by_guest))
        return;
    uint64_t key = comparison->key;
    RecentMiss *recent = &ledger->recent_misses[key % RECENT_MISSES];
    uint64_t record = recent->key == key >> 32 ? recent->closeness : 0;
    uint64_t closeness = record == CLOSEST ? 0 : comparison_closeness(comparison);
    if (closeness <= record) return;
    if (scope == MISSES_KNOWN && !ledger_knows(ledger, QUEUE_COMPARE, key)) return;
    Offer offer = {QUEUE_COMPARE, NO_SITE, {key, closeness, WITNESS_COMPARISON}};
    *recent = (RecentMiss){key >> 32, ledger_offer_record(ledger, offer, key, closeness)};
}

/* Other operands are wide numbers and computed values, of which there is no end. */
static bool is_word(Bytes bytes) {
    for (size_t i = 0; i < bytes.size; i++)
        if (bytes.data[i] < ' ' || bytes.data[i] > '~') return false;
    return bytes.size > 1 && bytes.size <= LONGEST_WORD;
}

static bool contains(Bytes input, Bytes part) {
    return !part.size || bytes_find(input, 0, part) != SIZE_MAX;
}

/* A guest that is driven by tables takes the same steps for every keyword and in every state. What
 * differs is the words that it looks for, and those that it finds. */
static void judge_words(Ledger *ledger, const Comparison *comparison, Bytes input) {
    Bytes operands[] = {comparison_bytes(comparison->a, comparison->a_size),
                        comparison_bytes(comparison->b, comparison->b_size)};
    for (int side = 1; side >= 0; side--) {
        if (!is_word(operands[side])) continue;
        uint64_t word = comparison_word(comparison, operands[side]);
        uint64_t feature = mix(comparison->key, word);
        if (ledger_knows(ledger, QUEUE_WORDS, feature)) return;
        /* A word that the input lacks is the guest's own, and stays so when inputs have it too. */
        bool is_sought = contains(input, operands[side]) ? side == 1 && ledger_noted(ledger, word)
                                                         : contains(input, operands[!side]);
        if (!comparison->equal && !is_sought) continue;
        if (!comparison->equal) ledger_note(ledger, word);
        ledger_offer(ledger, (Offer){QUEUE_WORDS, NO_SITE, {comparison->key, word, WITNESS_WORD}},
                     feature);
    }
}

static void judge_guests(Ledger *ledger, const Comparison *comparison, Bytes input) {
    /* A step may compare only at times, as a lookup does once its table has keys. */
    Offer first_sight = {QUEUE_WORDS, NO_SITE, {comparison->key, 1, WITNESS_COMPARISON}};
    if (comparison->kind == COMPARE_BYTES)
        judge_words(ledger, comparison, input);
    else if (ledger->host_is_heavy)
        ledger_offer(ledger, first_sight, comparison->key);
}

/* A real interpreter compares far more for its own housekeeping than its guest does. If it reports
 * the guest's comparisons, those are the ones to follow. */
static void weigh_host(Ledger *ledger, const Run *run) {
    ledger->host_is_heavy |= run->guest_comparisons && run->steps >= LEAST_STEPS &&
                             run->comparisons - run->guest_comparisons >= HEAVY_STEP * run->steps;
    ledger->host_is_heavy &= !ledger->input_is_program;
}

void comparisons_judge(Ledger *ledger, Bytes input, MissScope scope) {
    const Run *run = &coverage_map.run;
    weigh_host(ledger, run);
    bool has_words = run->guest_comparisons && !ledger->input_is_program;
    if (!ledger_wants(ledger, QUEUE_COMPARE) || (scope == MISSES_NONE && !has_words)) return;
    for (uint32_t i = 0; i < log_count(comparisons); i++) {
        const Comparison *comparison = &comparisons->entries[i];
        if (scope != MISSES_NONE) judge_miss(ledger, comparison, scope);
        if (has_words && comparison->by_guest) judge_guests(ledger, comparison, input);
    }
}
