#include "fuzzer/engine/stages/pairing.h"

#include "fuzzer/engine/evaluate/evaluator.h"
#include "fuzzer/engine/mutate/custom_mutator.h"
#include "fuzzer/engine/mutate/lines.h"

enum { PARTNERS_PER_TURN = 24, MOST_MERGES = 6, LONGEST_LINE = 64 };

static Input *draft_from(Search *search, const Entry *entry) {
    input_assign(&search->mutant, entry->input);
    return &search->mutant;
}

static bool try_if_made(Search *search, bool made) {
    if (made && turn_goes_on(search))
        try_input(search, input_bytes(&search->mutant), least_watch(search), NULL);
    return made;
}

/* Any run may retire either entry, so their inputs are looked up anew each time. */
static void pair(Search *search, const Entry *entry, const Entry *partner) {
    for (size_t back = 0; back <= 1 && back <= entry->input.size; back++)
        try_if_made(search, insert_line(draft_from(search, entry), entry->input.size - back,
                                        last_line(partner->input)));
    for (size_t way = 0, merges = 0;
         merges < MOST_MERGES && way < 2 * MIN(last_line(partner->input).size, LONGEST_LINE); way++)
        merges += try_if_made(search, merge_line(draft_from(search, entry), entry->input.size,
                                                 last_line(partner->input), way / 2, way % 2));
}

void pair_entry(Search *search, Entry *entry) {
    if (!search_follows_guest(search) || !search_is_led_by(search, entry) ||
        custom_mutator_exists() || !settings_use(search->settings, MECHANISM_SPLICE))
        return;
    const Corpus *corpus = &search->corpus;
    for (int count = 0; count < PARTNERS_PER_TURN && entry->partners < corpus->notable.count &&
                        turn_goes_on(search);
         count++)
        pair(search, entry, corpus->notable.items[entry->partners++]);
}
