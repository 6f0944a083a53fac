/* Tries each favored entry once with the last line of each other one.
 *
 * What a line does may depend on the lines before it, and no feature shows that it would. A fixed
 * guest has few favored entries, so going through the pairs costs far less than meeting them by
 * chance. */
#include "fuzzer/engine/mutate/lines.h"
#include "fuzzer/engine/policy/tuning.h"
#include "fuzzer/engine/stages/stage.h"

static bool try_if_made(StageContext *context, bool made) {
    if (made && turn_goes_on(context)) evaluate_draft(context);
    return made;
}

/* Any run may retire either entry, so their inputs are looked up anew each time. */
static void pair(StageContext *context, const Entry *entry, const Entry *partner) {
    for (size_t back = 0; back <= 1 && back <= entry->input.size; back++)
        try_if_made(context, insert_line(draft_from(context, entry->input),
                                         entry->input.size - back, last_line(partner->input)));
    for (size_t way = 0, merges = 0;
         merges < MOST_MERGES && way < 2 * MIN(last_line(partner->input).size, LONGEST_MERGED_LINE);
         way++)
        merges +=
            try_if_made(context, merge_line(draft_from(context, entry->input), entry->input.size,
                                            last_line(partner->input), way / 2, way % 2));
}

static void run(void *state, StageContext *context, Entry *entry) {
    (void)state;
    if (!settings_use(context->settings, MECHANISM_PAIR)) return;
    if (!context->policy->joins_records || !policy_favors(context->policy, entry->queue)) return;
    const Corpus *corpus = context->evaluator->corpus;
    for (int count = 0; count < PARTNERS_PER_TURN && entry->partners < corpus->favored.count &&
                        turn_goes_on(context);
         count++)
        pair(context, entry, corpus->favored.items[entry->partners++]);
}

const Stage pair_stage = {.run = run};
