/* The compare domain: the closest miss of each comparison, and the words that a fixed guest looks
 * for or finds. */
#include "fuzzer/engine/execute/comparison.h"
#include "fuzzer/engine/observe/observer.h"
#include "fuzzer/engine/policy/tuning.h"

enum { CACHED_RECORDS = 4096 };

typedef struct {
    /* Copies of recent records, which spare most look-ups in the large feature set. */
    struct {
        uint32_t key, closeness;
    } records[CACHED_RECORDS];
    Table sought; /* the words that the guest has looked for */
} Comparisons;

static void see_miss(Comparisons *state, FeatureSet *features, const RunView *run,
                     const Comparison *comparison) {
    if (comparison->kind == COMPARE_SWITCH ||
        !(comparison->by_guest || features->policy->keeps_host_misses))
        return;
    uint64_t key = comparison->key;
    __auto_type cached = &state->records[key % CACHED_RECORDS];
    uint64_t record = cached->key == key >> 32 ? cached->closeness : 0;
    uint64_t closeness = record == CLOSEST ? 0 : comparison_closeness(&run->map->log, comparison);
    if (closeness <= record || features_is_background(features, comparison)) return;
    /* Most mutants are not logged, so only an entry's own run may make a comparison known. */
    if (run->logging == LOG_MUTANT && !features_have_record(features, QUEUE_MISSES, key)) return;
    Offer offer = {QUEUE_MISSES, NO_SITE, {key, closeness, IN_COMPARISON}};
    cached->key = key >> 32;
    cached->closeness = features_offer_record(features, offer, key, closeness);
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

/* A guest that looks its commands up in a table takes the same steps for each of them. What differs
 * is the words that it looks for, and those that it finds. */
static void see_words(Comparisons *state, FeatureSet *features, const RunView *run,
                      const Comparison *comparison) {
    const ComparisonLog *log = &run->map->log;
    Bytes operands[] = {comparison_a(log, comparison), comparison_b(log, comparison)};
    for (int side = 1; side >= 0; side--) {
        if (!is_word(operands[side])) continue;
        uint64_t word = comparison_word(comparison, operands[side]);
        uint64_t feature = mix(comparison->key, word);
        if (features_have(features, QUEUE_COMPARE, feature)) return;
        /* If the input holds one operand and lacks the other, the other is the guest's own word. It
         * stays the guest's when later inputs hold it too. */
        bool is_sought = contains(run->input, operands[side])
                             ? side == 1 && table_find(&state->sought, word)
                             : contains(run->input, operands[!side]);
        if (!comparison->equal && !is_sought) continue;
        if (!comparison->equal) table_put(table_bounded(&state->sought), features->arena, word);
        features_offer(features, (Offer){QUEUE_COMPARE, NO_SITE, {comparison->key, word, IN_WORD}},
                       feature);
    }
}

static void observe(void *state, FeatureSet *features, const RunView *run) {
    const ComparisonLog *log = &run->map->log;
    bool has_words = run->map->run.guest_comparisons && features->policy->input == INPUT_DATA;
    if (!features_want(features, QUEUE_COMPARE) || (run->logging == LOG_ONLY && !has_words)) return;
    for (uint32_t i = 0; i < log_count(log); i++) {
        const Comparison *comparison = &log->entries[i];
        if (run->logging != LOG_ONLY) see_miss(state, features, run, comparison);
        if (!has_words || !comparison->by_guest) continue;
        /* That a step compares at all can be news: a look-up does so only once its table has keys.
         */
        Offer first_sight = {QUEUE_COMPARE, NO_SITE, {comparison->key, 1, IN_COMPARISON}};
        if (comparison->kind == COMPARE_BYTES)
            see_words(state, features, run, comparison);
        else if (features->policy->guest_comparisons_only)
            features_offer(features, first_sight, comparison->key);
    }
}

const Observer compare_observer = {READS_COMPARISONS, observe, sizeof(Comparisons)};
