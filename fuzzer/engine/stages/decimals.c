/* Meets a guest's comparison of a number that it parsed from text.
 *
 * The entry that first reaches such a comparison usually holds no number at all, so the solver has
 * nothing to replace. A closer miss does hold one. If it spells one operand in decimal, this stage
 * tries the other in its place. It reads the log of the dry run, so it must follow that stage. */
#include "fuzzer/engine/mutate/encoding.h"
#include "fuzzer/engine/policy/tuning.h"
#include "fuzzer/engine/stages/stage.h"

typedef struct {
    Span digits;
    Spelling wanted;
} Swap;

static bool is_among(const OwnFeatures *own, const Comparison *comparison) {
    for (size_t i = 0; i < own->count; i++)
        if (own->locations[i].key == comparison->key) return true;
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

static size_t collect_swaps(const Entry *entry, const ComparisonLog *log, Swap *swaps) {
    size_t count = 0;
    for (uint32_t i = log_count(log); i-- > 0 && count < MOST_DECIMAL_SWAPS;) {
        const Comparison *miss = log_at(log, i);
        if (!miss->by_guest || miss->kind != COMPARE_VALUES || miss->equal ||
            !is_among(entry->own[QUEUE_MISSES], miss))
            continue;
        for (int side = 0; side < 2 && count < MOST_DECIMAL_SWAPS; side++) {
            swaps[count] = (Swap){find_decimal(entry->input, side ? miss->b : miss->a),
                                  spell_number(side ? miss->a : miss->b, sizeof miss->a, DECIMAL)};
            count += swaps[count].digits.end != 0;
        }
    }
    return count;
}

static void run(void *state, StageContext *context, Entry *entry) {
    (void)state;
    const CoverageMap *map = context->evaluator->executor->map;
    if (!settings_use(context->settings, MECHANISM_DECIMALS)) return;
    if (entry->mutants || entry->deaths >= MOST_DEATHS || !entry->own[QUEUE_MISSES] ||
        !map->run.guest_comparisons)
        return;
    Swap swaps[MOST_DECIMAL_SWAPS];
    size_t count = collect_swaps(entry, &map->log, swaps);
    for (const Swap *swap = swaps; swap < swaps + count && turn_goes_on(context); swap++) {
        input_replace(draft_from(context, entry->input), swap->digits.begin,
                      swap->digits.end - swap->digits.begin, spelling_bytes(&swap->wanted));
        evaluate_draft(context);
    }
}

const Stage decimals_stage = {.run = run};
