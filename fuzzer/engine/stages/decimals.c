#include "fuzzer/engine/stages/decimals.h"

#include "fuzzer/engine/evaluate/evaluator.h"
#include "fuzzer/engine/mutate/custom_mutator.h"
#include "fuzzer/engine/mutate/encoding.h"

enum { MOST_SWAPS = 4 };

typedef struct {
    Span digits;
    Spelling wanted;
} Swap;

static bool is_claimed(const Claim *claim, const Comparison *comparison) {
    for (size_t i = 0; i < claim->witness_count; i++)
        if (claim->witnesses[i].key == comparison->key) return true;
    return false;
}

/* The last run of digits with this value; empty if there is none. */
static Span find_decimal(Bytes text, uint64_t value) {
    Span found = {0, 0};
    for (size_t at = 0; at < text.size; at++) {
        Span digits = decimal_around(text, at);
        if (digits.end > at && decimal_value(text, digits) == value) found = digits;
        at = digits.end;
    }
    return found;
}

static size_t collect_swaps(const Entry *entry, Swap swaps[MOST_SWAPS]) {
    const ComparisonLog *log = &coverage_map.log;
    size_t count = 0;
    for (uint32_t i = log_count(log); i-- > 0 && count < MOST_SWAPS;) {
        const Comparison *miss = log_at(log, i);
        if (!miss->by_guest || miss->kind != COMPARE_VALUES || miss->equal ||
            !is_claimed(entry->claims[QUEUE_COMPARE], miss))
            continue;
        for (int side = 0; side < 2 && count < MOST_SWAPS; side++) {
            swaps[count] = (Swap){find_decimal(entry->input, side ? miss->b : miss->a),
                                  spell_number(side ? miss->a : miss->b, sizeof miss->a, DECIMAL)};
            count += swaps[count].digits.end != 0;
        }
    }
    return count;
}

void decimals_try(Search *search, const Entry *entry) {
    if (!entry->claims[QUEUE_COMPARE] || entry->retired || !coverage_map.run.guest_comparisons ||
        custom_mutator_exists() || !settings_use(search->settings, MECHANISM_SOLVE))
        return;
    Swap swaps[MOST_SWAPS];
    size_t count = collect_swaps(entry, swaps);
    for (const Swap *swap = swaps; swap < swaps + count && turn_goes_on(search); swap++) {
        if (swap->digits.end > entry->input.size) return; /* a run has shortened the entry */
        input_assign(&search->mutant, entry->input);
        input_replace(&search->mutant, swap->digits.begin, swap->digits.end - swap->digits.begin,
                      spelling_bytes(&swap->wanted));
        try_input(search, input_bytes(&search->mutant), least_watch(search), NULL);
    }
}
