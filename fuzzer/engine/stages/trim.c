#include "fuzzer/engine/stages/trim.h"

#include "fuzzer/engine/evaluate/evaluator.h"
#include "fuzzer/engine/evaluate/messages.h"
#include "fuzzer/engine/mutate/custom_mutator.h"
#include "fuzzer/engine/stages/advice.h"

enum { MOST_CUTS = 160, MOST_MILESTONES = 48 };

typedef struct {
    Search *search;
    Entry *entry;
    Input *best;
    unsigned cuts_left;
} Trimmer;

static bool may_cut(const Trimmer *trimmer) {
    return trimmer->cuts_left && entry_main_claim(trimmer->entry) &&
           !search_is_over(trimmer->search);
}

/* Runs the mutant, and takes it as the best if it still holds. */
static bool try_draft(Trimmer *trimmer) {
    if (!may_cut(trimmer)) return false;
    trimmer->cuts_left--;
    const Entry *entry = trimmer->entry;
    Input *draft = &trimmer->search->mutant;
    Watch watch = LOGGED_LANES >> entry->lane & 1 ? WATCH_ONLY : WATCH_NOTHING;
    Trial trial = try_input(trimmer->search, input_bytes(draft), watch, entry_main_claim(entry));
    bool holds = trial.meets_claim && trial.verdict == entry->verdict &&
                 !advice_completion(trimmer->search).size;
    if (holds) input_assign(trimmer->best, input_bytes(draft));
    return holds;
}

static Input *draft_cut(Trimmer *trimmer, size_t at, size_t size) {
    Input *draft = &trimmer->search->mutant;
    input_assign(draft, input_bytes(trimmer->best));
    input_resize_part(draft, at, size, 0);
    return draft;
}

static bool try_cut(Trimmer *trimmer, size_t at, size_t size) {
    draft_cut(trimmer, at, size);
    return try_draft(trimmer);
}

/* Also lowers each byte that counts the bytes after it. */
static void try_cutting_last_record(Trimmer *trimmer, size_t cut) {
    size_t size = trimmer->best->size, lowered = 0;
    Input *draft = draft_cut(trimmer, size - cut, cut);
    for (size_t count = cut; count < MIN(size, UINT8_MAX); count++) {
        uint8_t *field = &draft->data[size - 1 - count];
        if (*field == count) *field -= cut, lowered++;
    }
    if (lowered) try_draft(trimmer);
}

static void cut_last_record(Trimmer *trimmer) {
    for (size_t cut = 128; cut; cut /= 2)
        if (cut < trimmer->best->size) try_cutting_last_record(trimmer, cut);
}

/* What the entry shares with its parent cannot be enough, or the parent would hold the claim. */
static void cut_needless_tail(Trimmer *trimmer) {
    Input *best = trimmer->best;
    size_t too_short = trimmer->entry->change.begin;
    if (!best->size || !try_cut(trimmer, best->size - 1, 1)) return;
    while (too_short + 1 < best->size && may_cut(trimmer)) {
        size_t size = too_short + (best->size - too_short) / 2;
        if (!try_cut(trimmer, size, best->size - size)) too_short = size;
    }
}

static void cut_within(Trimmer *trimmer, Span part) {
    size_t end = MIN(part.end, trimmer->best->size);
    if (end <= part.begin + 1) return;
    for (size_t size = ((size_t)1 << bit_length(end - part.begin - 1)) / 2; size; size /= 2)
        for (size_t at = part.begin; at + size <= end && may_cut(trimmer);)
            if (try_cut(trimmer, at, size))
                end -= size;
            else
                at += size;
}

static void keep_milestone(Search *search, const Entry *entry, Bytes prefix, size_t first,
                           size_t end) {
    const Claim *whole = entry_main_claim(entry);
    Claim *part = ARENA_NEW(search->arena, Claim, 1);
    *part = (Claim){
        arena_copy(search->arena, whole->witnesses + first, (end - first) * sizeof(Witness)),
        end - first, end - first, NULL};
    Novelty novelty = {.lanes = 1U << entry->lane};
    novelty.claims[entry->lane] = part;
    Entry *milestone = keep_input(search, prefix, entry->verdict, &novelty);
    milestone->change = (Span){prefix.size - 1, prefix.size};
    milestone->trimmed = true;
}

/* One mutation can carry a guest past several places, and each may have another way on. A prefix
 * that stops at such a place becomes an entry, as if it had been found first. */
static void keep_milestones(Search *search, Entry *entry) {
    if ((entry->lane != QUEUE_PC && entry->lane != QUEUE_VALUES) ||
        entry->change.end < entry->input.size)
        return;
    size_t begin = entry->change.begin, stride = (entry->input.size - begin) / MOST_MILESTONES + 1;
    Input *prefix = &search->mutant;
    for (size_t size = begin + 1, passed = 0; size < entry->input.size; size += stride) {
        const Claim *claim = entry_main_claim(entry);
        if (passed + 1 >= claim->witness_count || search_is_over(search)) return;
        input_assign(prefix, bytes_slice(entry->input, 0, size));
        Verdict verdict = trial_execute(search, input_bytes(prefix), WATCH_NOTHING);
        size_t met = verdict == entry->verdict && !advice_completion(search).size
                         ? claim_witnesses_met(claim)
                         : 0;
        trial_judge(search, input_bytes(prefix), WATCH_NOTHING, verdict);
        if (met > passed) keep_milestone(search, entry, input_bytes(prefix), passed, met);
        passed = MAX(passed, met);
    }
}

void trim_entry(Search *search, Entry *entry) {
    entry->trimmed = true;
    if (!search->trims || custom_mutator_exists()) return;
    Trimmer trimmer = {search, entry, &search->trimmed, MOST_CUTS};
    input_assign(trimmer.best, entry->input);
    cut_needless_tail(&trimmer);
    cut_last_record(&trimmer);
    /* The parent was trimmed already, so the slack is in what changed. But a guest's entries are
     * joined to each other, and must be lean throughout. */
    bool whole = search_follows_guest(search) && search_is_led_by(search, entry);
    cut_within(&trimmer, whole ? (Span){0, entry->input.size} : entry->change);
    if (trimmer.best->size < entry->input.size)
        shrink_entry(search, entry, input_bytes(trimmer.best));
    keep_milestones(search, entry);
}

static uint32_t lanes_met(const Entry *entry) {
    uint32_t lanes = 0;
    for (QueueId lane = 0; lane < QUEUE_COUNT; lane++)
        lanes |= (entry->claims[lane] && claim_is_met(entry->claims[lane])) << lane;
    return lanes;
}

void shrink_entry(Search *search, Entry *entry, Bytes smaller) {
    if (entry->retired || search_is_over(search)) return;
    Watch watch =
        entry->claims[QUEUE_COMPARE] || entry->claims[QUEUE_WORDS] ? WATCH_ONLY : WATCH_NOTHING;
    Verdict verdict = trial_execute(search, smaller, watch);
    uint32_t met = advice_completion(search).size ? 0 : lanes_met(entry);
    trial_judge(search, smaller, watch, verdict);
    if (verdict != entry->verdict || !(met >> entry->lane & 1) || !entry_main_claim(entry)) return;

    Novelty left = {0};
    for (QueueId lane = 0; lane < QUEUE_COUNT; lane++) {
        if (!entry->claims[lane] || met >> lane & 1) continue;
        left.lanes |= 1U << lane;
        left.claims[lane] = entry->claims[lane];
        entry->claims[lane] = NULL;
    }
    if (left.lanes) {
        Entry *remainder = keep_input(search, entry->input, verdict, &left);
        remainder->change = entry->change;
    }
    keep_instead(search, entry, smaller);
}
